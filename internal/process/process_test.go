//go:build unix

package process

import (
	"os/exec"
	"testing"
)

func TestAChildThatHoldsTheOutputDoesNotChangeHowACommandEnded(t *testing.T) {
	for code, succeeds := range map[string]bool{"0": true, "1": false} {
		var output Tail
		command := exec.Command("sh", "-c", "sleep 30 & echo done; exit "+code)
		command.Stdout = &output
		running, err := Start(command)
		if err != nil {
			t.Fatal(err)
		}
		if err := running.Wait(); (err == nil) != succeeds || output.Lines(1) != "done" {
			t.Errorf("exit %s: got %v, after %q", code, err, output.Lines(1))
		}
	}
}
