package browser

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

func TestCommands(t *testing.T) {
	const path = "/my reports/a.html"
	for _, test := range []struct {
		goos string
		env  environ.Env
		want [][]string
	}{
		{"linux", nil, nil},
		{"linux", environ.Env{"DISPLAY=:0"}, [][]string{{"xdg-open", path}}},
		{"linux", environ.Env{"WSL_DISTRO_NAME=Debian"}, [][]string{{"wslview", path}, {"xdg-open", path}}},
		{"darwin", nil, [][]string{{"open", path}}},
		{"windows", nil, [][]string{{"rundll32", "url.dll,FileProtocolHandler", path}}},
		{"darwin", environ.Env{"BROWSER=one --new-tab"}, [][]string{{"one", "--new-tab", path}}},
		{"linux", environ.Env{"BROWSER=one --app=%s -x" + string(filepath.ListSeparator) + "two"},
			[][]string{{"one", "--app=" + path, "-x"}, {"two", path}}},
	} {
		if got := commands(test.goos, path, test.env); !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s with %v: got %q, want %q", test.goos, test.env, got, test.want)
		}
	}
}
