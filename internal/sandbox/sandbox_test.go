package sandbox

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func open(t *testing.T, hidden ...string) *Sandbox {
	t.Helper()
	if _, err := exec.LookPath("bwrap"); err != nil {
		t.Skip("there is no bwrap on PATH; install bubblewrap to test the sandbox")
	}
	box, err := Open(t.Context(), os.Getenv("PATH"), hidden...)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = box.Close() })
	return box
}

func shell(t *testing.T, box *Sandbox, spec Spec, script string) (string, error) {
	t.Helper()
	var output strings.Builder
	spec.Command = []string{"sh", "-c", script}
	err := box.Run(t.Context(), spec, nil, &output)
	return strings.TrimSpace(output.String()), err
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}

func serve(t *testing.T, listener net.Listener, err error) *atomic.Int32 {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	requests := new(atomic.Int32)
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, "reached ", r.URL.Path)
	})}
	go server.Serve(listener) //nolint:errcheck // ends with the test
	t.Cleanup(func() { _ = server.Close() })
	return requests
}

func fetch(address string) string {
	return fmt.Sprintf(`python3 -c 'import urllib.request as u; print(u.urlopen("http://%s/x", timeout=5).read().decode())'`, address)
}

func TestADecoyFileAndAListenerOutsideAreOutOfReach(t *testing.T) {
	box := open(t)
	decoy := write(t, filepath.Join(t.TempDir(), "decoy.txt"), "the decoy's words")
	outside, err := net.Listen("tcp", "127.0.0.1:0")
	requests := serve(t, outside, err)
	socket, err := box.Listen()
	serve(t, socket, err)
	spec := Spec{Socket: socket.Addr().String()}

	if output, err := shell(t, box, spec, "cat "+decoy); err == nil || !strings.Contains(output, "No such file") {
		t.Errorf("reading the decoy gave %q, %v", output, err)
	}
	if output, err := shell(t, box, spec, fetch(outside.Addr().String())); err == nil || !strings.Contains(output, "refused") || requests.Load() > 0 {
		t.Errorf("calling the listener gave %q, %v", output, err)
	}
	// The same commands do work on what the sandbox is given.
	spec.Mounts = []Mount{{Host: decoy, Inside: "/given.txt"}}
	if output, err := shell(t, box, spec, "cat /given.txt; "+fetch(Address)); err != nil || output != "the decoy's wordsreached /x" {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestTheEnvironmentIsOnlyWhatIsGiven(t *testing.T) {
	t.Setenv("SET_BY_THE_TEST", "outside")
	output, err := shell(t, open(t), Spec{Env: map[string]string{"GIVEN": "a b"}}, "env; grep CapEff /proc/self/status; ls -A ~")
	lines := slices.Sorted(strings.Lines(output + "\n"))
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "SHLVL=") || strings.HasPrefix(line, "_=") })
	want := "CapEff:\t0000000000000000\nGIVEN=a b\nHOME=/home/user\nLANG=C.UTF-8\nPATH=/fairtrial/bin:" + SystemPath + "\nPWD=/home/user\n"
	if got := strings.Join(lines, ""); err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestHiddenPathsAndThisProgramStayOutOfAMountedFolder(t *testing.T) {
	tools := t.TempDir()
	write(t, filepath.Join(tools, "tool.txt"), "a tool")
	secrets := []string{write(t, filepath.Join(tools, "run.db"), "secret"), filepath.Dir(write(t, filepath.Join(tools, "project", "key"), "secret"))}
	box := open(t, secrets...)
	program, _ := os.Executable()
	spec := Spec{Mounts: []Mount{{Host: tools, Inside: "/tools"}, {Host: filepath.Dir(program), Inside: "/installed"}}}
	output, _ := shell(t, box, spec, "find /tools -type f | xargs cat; wc -c </installed/"+filepath.Base(program)+"; touch /tools/new /new 2>&1 | grep -c Read-only")
	if output != "a tool0\n2" {
		t.Errorf("got %q", output)
	}
	if box.CheckMount(secrets[1]) == nil || box.CheckMount(".") == nil || box.CheckMount(filepath.Join(tools, "missing")) == nil || box.CheckMount(tools) != nil {
		t.Error("only the folder of tools should be fit to mount")
	}
}

func TestLimits(t *testing.T) {
	box := open(t)
	for want, c := range map[string]struct {
		Limits
		script string
	}{
		"0.2 seconds":     {Limits{Time: 200 * time.Millisecond}, "sleep 30"},
		"8 processes":     {Limits{Processes: 8}, "for i in $(seq 12); do sleep 30 & done; wait"},
		"40 MB of memory": {Limits{MemoryMB: 40}, `python3 -c 'import time; held = b"x" * (60 << 20); time.sleep(30)'`},
		"30 MB of memory": {Limits{MemoryMB: 30}, "head -c 40000000 /dev/zero >/tmp/held; sleep 30"},
		"1 MB of files":   {Limits{DiskMB: 1}, "for name in a b; do head -c 900000 /dev/zero >/work/$name; done; sleep 30"},
		// A deep tree must not end the watch.
		"2 MB of files": {Limits{DiskMB: 2, Time: 20 * time.Second}, `mkdir -p /work/$(printf 'd/%.0s' $(seq 1200))
			for name in a b c; do head -c 900000 /dev/zero >/work/$name; done; sleep 8`},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			spec := Spec{Limits: c.Limits, Mounts: []Mount{{Host: t.TempDir(), Inside: "/work", Writable: true}}}
			output, err := shell(t, box, spec, c.script)
			if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != LimitExit || !strings.HasSuffix(output, "limit of "+want) {
				t.Errorf("got %q, %v", output, err)
			}
		})
	}
}

func TestMemoryThatForksShareIsCountedOnce(t *testing.T) {
	const script = `python3 -c 'import os, time; held = b"x" * (40 << 20); os.fork(); os.fork(); time.sleep(0.5)'`
	if output, err := shell(t, open(t), Spec{Limits: Limits{MemoryMB: 100}}, script); err != nil {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestWatchSeesOpensThroughAMount(t *testing.T) {
	box, folder := open(t), t.TempDir()
	read := write(t, filepath.Join(folder, "deep", "read.txt"), "text")
	write(t, filepath.Join(folder, "listed.txt"), "text")
	var opened []string
	stop, err := Watch(func(path string, _ time.Time) { opened = append(opened, path) }, folder)
	if err != nil {
		t.Fatal(err)
	}
	_, err = shell(t, box, Spec{Mounts: []Mount{{Host: folder, Inside: "/seen"}}}, "ls -lR /seen; cat /seen/deep/read.txt")
	if dropped := stop(); err != nil || dropped || !slices.Equal(opened, []string{read}) {
		t.Errorf("opened %v, dropped %v, %v", opened, dropped, err)
	}
}

func TestWithoutBubblewrapTheErrorSaysHowToGetIt(t *testing.T) {
	if _, err := Open(t.Context(), t.TempDir()); err == nil || !strings.Contains(err.Error(), "apt install bubblewrap") {
		t.Errorf("got %v", err)
	}
}
