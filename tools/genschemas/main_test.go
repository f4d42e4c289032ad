package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestSchemasAreCurrent(t *testing.T) {
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, err := os.ReadFile(filepath.Join("../../schemas", name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("schemas/%s is out of date; run go generate ./schemas", name)
		}
	}
}
