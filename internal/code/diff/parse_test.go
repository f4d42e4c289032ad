package diff

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// outline renders files on one line: names, then each line with its numbers.
func outline(files []File) string {
	var parts []string
	for _, f := range files {
		s := f.OldPath + ">" + f.NewPath
		if f.Binary {
			s += " binary"
		}
		if f.Copy {
			s += " copy"
		}
		for _, h := range f.Hunks {
			s += " @"
			for _, l := range h.Lines {
				s += fmt.Sprintf("[%d,%d%c%s]", l.Old, l.New, l.Op, l.Text)
				if l.NoNewline {
					s += "$"
				}
			}
		}
		parts = append(parts, s)
	}
	return strings.Join(parts, "; ")
}

const (
	edit     = "@@ -1,2 +1,2 @@\n a\n-b\n+c\n"
	edited   = " @[1,1 a][2,0-b][0,2+c]"
	names    = "--- a/x\n+++ b/x\n"
	gitNames = "diff --git a/x b/x\nindex 1..2 100644\n" + names
	mailHead = "From 0123456789012345678901234567890123456789 Mon Sep 17 00:00:00 2001\nSubject: [PATCH] s\n\n"
	mailStat = "---\n x | 2 +-\n 1 file changed, 1 insertion(+), 1 deletion(-)\n\n"
	mailEnd  = "-- \n2.39.5\n\n"
)

var parseCases = []struct{ name, patch, want string }{
	{"git", gitNames + edit, "x>x" + edited},
	{"BOM", "\ufeff" + gitNames + edit, "x>x" + edited},
	{"no final newline", gitNames + strings.TrimSuffix(edit, "\n"), "x>x" + edited},
	{"CRLF patch", strings.ReplaceAll(gitNames+edit, "\n", "\r\n"), "x>x" + edited},
	{"CRLF file", gitNames + "@@ -1 +1 @@\n-b\r\n+c\r\n", "x>x @[1,0-b\r][0,1+c\r]"},
	{"colours", "\x1b[1mdiff --git a/x b/x\x1b[m\n\x1b[1m--- a/x\x1b[m\n\x1b[1m+++ b/x\x1b[m\n" +
		"\x1b[36m@@ -1,2 +1,2 @@\x1b[m\n a\x1b[m\n\x1b[31m-b\x1b[m\n\x1b[32m+\x1b[m\x1b[32mc\x1b[m\n", "x>x" + edited},
	{"other escapes in a coloured patch", names + "@@ -0,0 +1 @@\n\x1b[32m+\x1b[2J\x1b]0;a\a\x1b[m\n",
		"x>x @[0,1+\x1b[2J\x1b]0;a\a]"},
	{"colours in content", names + "@@ -0,0 +1 @@\n+\x1b[1m\n", "x>x @[0,1+\x1b[1m]"},
	{"fenced", "Here:\n```diff\n" + names + "@@ -1,9 +1,9 @@\n a\n-b\n+c\n```\n- a bullet\n", "x>x" + edited},

	{"mail", mailHead + mailStat + gitNames + edit + mailEnd, "x>x" + edited},
	{"mail series", strings.Repeat(mailHead+"- a bullet\n"+mailStat+gitNames+edit+mailEnd, 2),
		"x>x" + edited + "; x>x" + edited},
	{"mail quoting a diff",
		mailHead + "---\ndiff --git a/q b/q\n--- a/q\n+++ b/q\n" + edit + mailStat + gitNames + edit + mailEnd,
		"x>x" + edited},
	{"mail without stat", mailHead + "--- a/q\n+++ b/q\n" + edit + "\n" + gitNames + edit + mailEnd, "x>x" + edited},
	{"mail with wrong counts", mailHead + mailStat + gitNames + "@@ -1,3 +1,2 @@\n a\n-b\n+c\n" + mailEnd,
		"x>x" + edited},
	{"git log", strings.Repeat("commit 0123456789012345678901234567890123456789\n\n    - s\n\n"+gitNames+edit+"\n", 2),
		"x>x" + edited + "; x>x" + edited},

	{"no prefix", "diff --git src/x src/x\n--- src/x\n+++ src/x\n" + edit, "src/x>src/x" + edited},
	{"no prefix, folder b", "diff --git b/x b/x\nnew file mode 100644\n--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+c\n",
		">b/x @[0,1+c]"},
	{"mnemonic", "diff --git i/s/x w/s/x\n--- i/s/x\n+++ w/s/x\n" + edit, "s/x>s/x" + edited},
	{"mnemonic, created", "diff --git c/x i/x\nnew file mode 100644\n--- /dev/null\n+++ i/x\n@@ -0,0 +1 @@\n+c\n",
		">x @[0,1+c]"},
	{"backup", "--- s/x.orig\t2024-01-01 10:00:00\n+++ s/x\t2024-01-01 10:00:01\n" + edit, "s/x>s/x" + edited},
	{"stamps after spaces", "--- s/x y   2024-01-01 10:00:00 +0000\n+++ s/x y   2024-01-01 10:00:01 +0000\n" + edit,
		"s/x y>s/x y" + edited},
	{"trees", "diff -ruN old/s/x new/s/x\n--- old/s/x\t2024-01-01\n+++ new/s/x\t2024-01-01\n" + edit +
		"Only in new: z\nBinary files old/p and q.png and new/p and q.png differ\n" +
		"diff -ruN old/y new/y\n--- old/y\t1970-01-01 00:00:00.000000000 +0000\n+++ new/y\t2024-01-01\n" +
		"@@ -0,0 +1 @@\n+c\n",
		"s/x>s/x" + edited + "; p and q.png>p and q.png binary; >y @[0,1+c]"},
	{"subversion", "Index: s/x\n====\n--- s/x\t(revision 1)\n+++ s/x\t(working copy)\n" + edit, "s/x>s/x" + edited},
	{"deleted", "--- a/x\n+++ /dev/null\n@@ -1 +0,0 @@\n-b\n", "x> @[1,0-b]"},
	{"empty file", "diff --git a/x y b/x y\nnew file mode 100644\nindex 0000000..e69de29\n", ">x y"},
	{"rename", "diff --git a/p q b/r\nsimilarity index 100%\nrename from p q\nrename to r\n", "p q>r"},
	{"copy", "diff --git a/p b/q\ncopy from p\ncopy to q\n--- a/p\n+++ b/q\n" + edit, "p>q copy" + edited},
	{"mode", "diff --git a/x b/y b/x b/y\nold mode 100644\nnew mode 100755\n", "x b/y>x b/y"},
	{"binary", "diff --git a/x b/x\nindex 1..2\nBinary files a/x and b/x differ\n" + gitNames + edit,
		"x>x binary; x>x" + edited},
	{"binary patch",
		"diff --git a/p b/p\nGIT binary patch\nliteral 3\nKcmZQzU|;|M00aO5\n\nliteral 0\nHcmV?d00001\n\n" + gitNames +
			edit, "p>p binary; x>x" + edited},
	{"quoted", "diff --git \"a/\\303\\251 \\\"\" \"b/\\303\\251 \\\"\"\n--- \"a/\\303\\251 \\\"\"\t\n" +
		"+++ \"b/\\303\\251 \\\"\"\t\n" + edit, "é \">é \"" + edited},
	{"merge", "diff --cc x\nindex 1,2..3\n--- a/x\n+++ b/x\n@@@ -1,2 -1,2 +1,2 @@@\n  a\n- b\n -z\n++c\n",
		"x>x" + edited},

	{"counts too low", names + "@@ -1 +1 @@\n a\n-b\n+c\n", "x>x" + edited},
	{"counts too high", names + "@@ -1,7 +1,9 @@\n a\n-b\n+c\n\n" + names + edit, "x>x" + edited + "; x>x" + edited},
	{"counts one too high", names + "@@ -1,3 +1,3 @@\n a\n-b\n+c\n" + names + edit, "x>x" + edited + "; x>x" + edited},
	{"no counts", names + "@@ @@\n a\n-b\n+c\n+d\n@@ def f():\n+e\n", "x>x" + edited + "[0,3+d] @[0,4+e]"},
	{"no hunk header", names + " a\n-b\n+c\n", "x>x" + edited},
	{"no names", "diff --git a/x b/x\n" + edit, "x>x" + edited},
	{"stripped blanks", names + "@@ -1,3 +1,3 @@\n\n-b\n+c\n\n\n", "x>x @[1,1 ][2,0-b][0,2+c][3,3 ]"},
	{"unmarked context", names + "@@ -1,5 +1,5 @@\na\n-b\n+c\nThanks\n", "x>x" + edited},
	{"removed dashes", gitNames + "@@ -1,3 +1 @@\n--- a\n-- \n---\n+++ b\n",
		"x>x @[1,0--- a][2,0-- ][3,0---][0,1+++ b]"},
	{"lines like names", gitNames + "@@ -1 +1 @@\n--- a\n+++ b\n@@ -5 +4,0 @@\n-e\n",
		"x>x @[1,0--- a][0,1+++ b] @[5,0-e]"},
	{"no newline", names + "@@ -1 +1 @@\n-b\n\\ No newline at end of file\n+c\n\\ No newline at end of file\n",
		"x>x @[1,0-b]$[0,1+c]$"},
	{"prose", "--- one\n+++ two\nhello\n", ""},
}

func TestParse(t *testing.T) {
	for _, c := range parseCases {
		t.Run(c.name, func(t *testing.T) {
			files := Parse(c.patch)
			if got := outline(files); got != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
			if got := outline(Parse(Format(files...))); got != c.want {
				t.Errorf("after Format: got %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestRawAndModes(t *testing.T) {
	chmod := "diff --git a/y b/y\nold mode 100644\nnew mode 100755\n"
	files := Parse(mailHead + mailStat + chmod + gitNames + edit + mailEnd)
	if files[0].Raw != chmod || files[1].Raw != gitNames+edit {
		t.Errorf("Raw = %q and %q", files[0].Raw, files[1].Raw)
	}
	if f := files[0]; f.OldMode != ModeFile || f.NewMode != ModeExecutable {
		t.Errorf("modes = %o, %o", f.OldMode, f.NewMode)
	}
}

func TestPaths(t *testing.T) {
	got := Paths(gitNames + edit + gitNames + edit +
		"diff --git a/p b/q\nrename from p\nrename to q\ndiff --git a/r b/s\ncopy from r\ncopy to s\n")
	if want := []string{"x", "q", "p", "s"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range parseCases {
		f.Add(c.patch)
	}
	f.Fuzz(func(t *testing.T, patch string) {
		paths := Paths(patch)
		for _, file := range Parse(patch) {
			if !slices.Contains(paths, file.Path()) {
				t.Fatalf("Paths lacks %q", file.Path())
			}
			if file.Binary {
				continue
			}
			_, _ = file.Apply(patch) // any text may be refused, but none may crash it
			file.OldPath, file.NewPath = "x", "x"
			if again := Parse(Format(file)); len(again) != 1 || !reflect.DeepEqual(again[0].Hunks, file.Hunks) {
				t.Fatalf("Format changed %q\ninto %q", outline([]File{file}), outline(again))
			}
		}
	})
}

// BenchmarkParse shows that the cost of a byte does not grow with the patch,
// whatever its shape.
func BenchmarkParse(b *testing.B) {
	shapes := []struct{ name, head, unit string }{
		{"files", "", gitNames + edit},
		{"hunks", names, "@@ -1,9 +1,9 @@\n+a line of code\n"},
		{"lines", names + "@@ @@\n", "+a line of code\n"},
		{"blanks", names + edit, "\n"},
		{"mails", "", mailHead},
		{"prose", "", names + "@@ -1,9 +1,9 @@\nprose\n"},
		{"name", "diff --git ", "a b/"},
	}
	for _, shape := range shapes {
		for _, size := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dMB", shape.name, size), func(b *testing.B) {
				patch := shape.head + strings.Repeat(shape.unit, size<<20/len(shape.unit))
				b.SetBytes(int64(len(patch)))
				for b.Loop() {
					Parse(patch)
				}
			})
		}
	}
}
