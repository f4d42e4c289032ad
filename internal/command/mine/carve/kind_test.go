package carve

import "testing"

func TestKindOfRepair(t *testing.T) {
	for lines, want := range map[string]string{
		"+mutex_unlock(&p->lock);\n":                                                     "deadlock",
		"+c.mu.Lock()\n+defer c.mu.Unlock()\n":                                           "race-condition",
		"-q = 'select a from u where n = ' + name\n+q = 'select a from u where n = ?'\n": "sql-injection",
		"-q = 'select a from u where n = ?'\n+q = 'select b from u where n = ?'\n":       "",
		"-if (a) {\n-b(a)\n-}\n+const c = a ?? d\n+c?.on(() => {\n+b(c)\n+})\n":          "",
	} {
		if got := kindOfRepair("--- a/x\n+++ b/x\n@@ -1 +1 @@\n" + lines); got != want {
			t.Errorf("%q: got %q, want %q", lines, got, want)
		}
	}
}
