package workspace

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/reviewtest/reviewtest/internal/code/diff"
)

// trees returns the files before and after a patch, which may be a series of
// commits that change a file more than once.
func trees(patch string, base fs.FS) (before, after tree, err error) {
	before, err = readBase(base)
	if err != nil {
		return nil, nil, err
	}
	p := patcher{before: before, after: maps.Clone(before)}
	for _, f := range diff.Parse(patch) {
		f.OldPath, err = cleanPath(f.OldPath)
		if err != nil {
			return nil, nil, err
		}
		f.NewPath, err = cleanPath(f.NewPath)
		if err != nil {
			return nil, nil, err
		}
		if err := p.apply(f); err != nil {
			return nil, nil, err
		}
	}
	if err := cmp.Or(p.before.checkFolders(), p.after.checkFolders()); err != nil {
		return nil, nil, err
	}
	return p.before, p.after, nil
}

type patcher struct {
	before, after tree
	// partialLines counts lines against maxPartialLines.
	partialLines int
}

const wrongBase = "base/ must hold the files as they were before the change"

func (p *patcher) apply(f diff.File) error {
	if f.OldPath == "" && p.after[f.NewPath] != nil {
		return fmt.Errorf("%s: the patch creates a file that exists; %s", f.NewPath, wrongBase)
	}
	old := p.source(f)
	if !f.Copy {
		delete(p.after, f.OldPath)
	}
	if f.NewPath == "" && old.partial == nil {
		return nil
	}
	if old.partial != nil {
		lines := old.partial.estimateLines(f.Hunks)
		if lines > maxPartialLines-p.partialLines {
			return fmt.Errorf("%s: rebuilding files from hunks would take over %d lines; "+
				"correct the line numbers, or add the files to base/", f.Path(), maxPartialLines)
		}
		p.partialLines += lines
	}
	next, err := changed(old, f)
	if err == nil && f.NewPath != "" {
		p.after[f.NewPath] = next
	}
	return err
}

// source returns the file that f changes. One that the base lacks is added to
// the tree before the change.
func (p *patcher) source(f diff.File) *file {
	if f.OldPath == "" {
		return newFile(diff.ModeFile, "")
	}
	old := p.after[f.OldPath]
	if f.Copy || old == nil { // git describes a copy by the file before the change
		old = cmp.Or(p.before[f.OldPath], old)
	}
	if old != nil {
		return old
	}
	mode := gitMode(f.OldMode, diff.ModeFile)
	if f.Binary {
		old = newFile(mode, oldBinary(f))
	} else {
		old = (&partialFile{rest: &original{}}).file(mode)
	}
	p.before[f.OldPath], p.after[f.OldPath] = old, old
	return old
}

// changed returns old after the change f.
func changed(old *file, f diff.File) (*file, error) {
	mode := old.mode
	if f.NewMode != f.OldMode {
		mode = gitMode(f.NewMode, mode)
	}
	if old.partial != nil && !f.Binary {
		return old.partial.apply(f.Hunks).file(mode), nil
	}
	text, err := old.read()
	if err != nil {
		return nil, err
	}
	if f.Binary {
		return newFile(mode, newBinary(f, text)), nil
	}
	// A patch has no reason to show the byte order mark of a line it leaves.
	next, err := f.Apply(text)
	if rest, marked := strings.CutPrefix(text, "\uFEFF"); err != nil && marked {
		next, err = f.Apply(rest)
		next = "\uFEFF" + next
	}
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, wrongBase)
	}
	return newFile(mode, next), nil
}

// gitMode returns the nearest of the modes that git stores.
func gitMode(mode, absent uint32) uint32 {
	switch {
	case mode == 0:
		return absent
	case mode == diff.ModeSymlink || mode == diff.ModeSubmodule:
		return mode
	case mode&0o100 != 0:
		return diff.ModeExecutable
	}
	return diff.ModeFile
}

// Most patches say only that a binary file differs. It then gets stand-in
// content, with a zero byte so that git too calls it binary.

func oldBinary(f diff.File) string {
	if data := binaryData(f); data != nil && data.ReverseBinaryFragment != nil {
		if text, err := applyBinary(data.ReverseBinaryFragment, ""); err == nil {
			return text
		}
	}
	return "\x00before " + f.OldPath
}

func newBinary(f diff.File, old string) string {
	if data := binaryData(f); data != nil {
		if text, err := applyBinary(data.BinaryFragment, old); err == nil {
			return text
		}
	}
	return "\x00after " + f.NewPath
}

// maxBinaryPatch bounds the compressed data that is unpacked in memory.
const maxBinaryPatch = 256 << 10

// binaryData returns the content that git diff --binary wrote, or nil.
func binaryData(f diff.File) *gitdiff.File {
	if len(f.Raw) > maxBinaryPatch {
		return nil
	}
	files, _, err := gitdiff.Parse(strings.NewReader(f.Raw + "\n"))
	if err != nil || len(files) != 1 || files[0].BinaryFragment == nil {
		return nil
	}
	return files[0]
}

func applyBinary(fragment *gitdiff.BinaryFragment, old string) (string, error) {
	var out bytes.Buffer
	applier := gitdiff.NewBinaryApplier(&out, strings.NewReader(old))
	err := errors.Join(applier.ApplyFragment(fragment), applier.Close())
	return out.String(), err
}
