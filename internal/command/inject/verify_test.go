package inject

import "testing"

func TestBuildErrorsAreToldFromFailedTests(t *testing.T) {
	builds := []string{
		"# shop\n./db.go:12:2: declared and not used: rows\nFAIL\tshop [build failed]\n",
		"src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.\n",
		"Shop.java:4: error: missing return statement\n",
		"[ERROR] COMPILATION ERROR : \n",
		"E       def f(:\nE             ^\nE   SyntaxError: invalid syntax\n",
		"/app/a.js:1\nfunction (\n^^^^^^^^\n\nSyntaxError: Function statements require a function name\n",
		"shop.py:3: error: Item \"None\" has no attribute \"name\"  [union-attr]\n",
	}
	for _, output := range builds {
		if buildErrors(output) == 0 {
			t.Errorf("no build error in %q", output)
		}
	}
	failures := []string{
		"--- FAIL: TestFind (0.00s)\n    db_test.go:12: got 2, want 1\n",
		"panic: runtime error: index out of range [3] with length 3\n\t/app/db.go:12 +0x1d\n",
		"shop.py:3: TypeError\nFAILED test_shop.py::test_find\n",
		"  1) parses:\n     SyntaxError: Unexpected end of JSON input\n",
		"java.lang.NullPointerException\n\tat Shop.domain(Shop.java:30)\n",
	}
	for _, output := range failures {
		if buildErrors(output) > 0 {
			t.Errorf("a build error in %q", output)
		}
	}
}
