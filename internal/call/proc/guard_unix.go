//go:build unix

package proc

import (
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"syscall"
)

// guardScript keeps lists of the live groups and folders, and clears them away
// when its input ends. That happens when this process dies, in whatever way.
// Linux's parent-death signal would reach a program but not its children.
const guardScript = `
nl='
'
groups=$nl folders=$nl
without() {
	case $1 in
	*"$nl$2$nl"*) rest=${1%%"$nl$2$nl"*}$nl${1#*"$nl$2$nl"} ;;
	*) rest=$1 ;;
	esac
}
while read -r event item; do
	case $event in
	started) groups=$groups$item$nl ;;
	ended) without "$groups" "$item"; groups=$rest ;;
	made) folders=$folders$item$nl ;;
	removed) without "$folders" "$item"; folders=$rest ;;
	esac
done
set -f
IFS=$nl
for group in $groups; do kill -s KILL -- "-$group"; done
for folder in $folders; do rm -rf -- "$folder"; done
`

// startGuard returns the input of the one guard process. The guard is a safety
// net: programs run just as well if it cannot be started.
var startGuard = sync.OnceValue(func() io.Writer {
	cmd := &exec.Cmd{
		Path: shell, Args: []string{"sh", "-c", guardScript}, Dir: "/", Env: []string{"PATH=" + defaultPath},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return io.Discard
	}
	return input
})

// guardFolder has dir removed if this process dies before release is called.
func guardFolder(dir string) (release func()) {
	if strings.Contains(dir, "\n") { // the guard would read it as two paths
		return func() {}
	}
	_, _ = fmt.Fprintln(startGuard(), "made", dir)
	return func() { _, _ = fmt.Fprintln(startGuard(), "removed", dir) }
}
