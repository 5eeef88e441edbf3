//go:build unix

package terminal

import (
	"os/exec"
	"testing"
)

func TestAShellReadsAWordAsItWas(t *testing.T) {
	for _, text := range []string{"", "runs/a.db", `back\slash`, "it's a $HOME; `true` *", "two\nlines", "~", "#1"} {
		said, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '%s|' "+ShellWord(text)+" end").Output()
		if err != nil || string(said) != text+"|end|" {
			t.Errorf("%q came back as %q, %v", text, said, err)
		}
	}
}
