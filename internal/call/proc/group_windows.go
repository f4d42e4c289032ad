package proc

import (
	"cmp"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

const defaultPath = `C:\Windows\System32`

// notRunCodes holds the exit code of a batch file for "not recognized".
var notRunCodes = []int{9009}

func newCmd(command config.Command, env environ.Env) *exec.Cmd {
	if command.Shell == "" {
		return &exec.Cmd{Path: command.Args[0], Args: command.Args, SysProcAttr: &syscall.SysProcAttr{}}
	}
	// cmd.exe has quoting rules of its own, so the line must reach it as written.
	shell := cmp.Or(env.Get("ComSpec"), defaultPath+`\cmd.exe`)
	line := syscall.EscapeArg(shell) + ` /d /s /c "` + command.Shell + `"`
	return &exec.Cmd{Path: shell, SysProcAttr: &syscall.SysProcAttr{CmdLine: line}}
}

// A group is a job object. Its processes end when its handle is closed, which
// the system does if this process dies.
type group windows.Handle

func startGroup(cmd *exec.Cmd) (group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = startIn(job, cmd)
	}
	if err != nil {
		_ = windows.CloseHandle(job)
		return 0, err
	}
	return group(job), nil
}

// startIn starts the program suspended, so that it has no children before it is
// in the job.
func startIn(job windows.Handle, cmd *exec.Cmd) error {
	cmd.SysProcAttr.CreationFlags = windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP
	if err := cmd.Start(); err != nil {
		return err
	}
	if err := assignToJob(job, cmd.Process.Pid); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return err
	}
	return nil
}

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func assignToJob(job windows.Handle, pid int) error {
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(access, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	if err := windows.AssignProcessToJobObject(job, process); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (g group) terminate() { _ = windows.TerminateJobObject(windows.Handle(g), 1) }

func (g group) kill([]int) {
	g.terminate()
	_ = windows.CloseHandle(windows.Handle(g))
}

// guardFolder does nothing: Windows has no guard process.
func guardFolder(string) (release func()) { return func() {} }
