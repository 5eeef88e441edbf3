package archive

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var roomy = Limit{Files: 10, MB: 1}

func TestLinksAreKeptButNeverFollowed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("making links needs a privilege")
	}
	dir, outside, out := t.TempDir(), t.TempDir(), t.TempDir()
	err := errors.Join(
		os.WriteFile(filepath.Join(outside, "decoy"), []byte("outside"), 0o644),
		os.MkdirAll(filepath.Join(dir, "agent/bin"), 0o755),
		os.WriteFile(filepath.Join(dir, "agent/bin/run"), []byte("inside"), 0o700),
		os.Symlink(outside, filepath.Join(dir, "agent/link")),
		os.Symlink(outside, filepath.Join(dir, "linked")),
	)
	packed, packErr := Pack(dir, "agent", roomy)
	if err = errors.Join(err, packErr, Unpack(packed, out, roomy)); err != nil {
		t.Fatal(err)
	}
	target, _ := os.Readlink(filepath.Join(out, "link"))
	if info, err := os.Stat(filepath.Join(out, "bin/run")); err != nil || info.Mode()&0o100 == 0 || target != outside {
		t.Errorf("the program is %v (%v), and the link leads to %q", info, err, target)
	}
	if again, _ := Pack(out, ".", roomy); !bytes.Equal(again, packed) {
		t.Error("the same files gave another archive")
	}
	if _, err := Pack(dir, "linked", roomy); err == nil {
		t.Error("a link was taken for the folder")
	}
	if Unpack(packed, out, roomy) == nil {
		t.Error("files were overwritten")
	}
}

func TestLimitsHoldBothWays(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "large"), make([]byte, 1<<20+1), 0o644); err != nil {
		t.Fatal(err)
	}
	_, packErr := Pack(dir, ".", roomy)
	packed, _ := Pack(dir, ".", Limit{Files: 1, MB: 2})
	for _, err := range []error{packErr, Unpack(packed, t.TempDir(), roomy)} {
		if err == nil || !strings.Contains(err.Error(), "more than 10 files or 1 MB") {
			t.Errorf("got %v", err)
		}
	}
}
