package mcpworld

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"fairtrial/internal/process"
	"fairtrial/internal/world"
)

const (
	// dirMark in a command or its environment stands for the scratch folder.
	dirMark = "{dir}"
	// exitGrace is how long a server has to end by itself, and then to obey a signal.
	exitGrace   = 500 * time.Millisecond
	stderrLines = 10
)

func overStdio(server world.MCP, setup world.Setup) (link, error) {
	var folder *scratch
	if hasFiles(setup) || mentionsDir(server) {
		var err error
		if folder, err = newScratch(setup); err != nil {
			return link{}, err
		}
	}
	running, err := startProcess(newCommand(server, setup, folder))
	if err != nil {
		return link{}, errors.Join(err, folder.remove())
	}
	return link{transport: &mcp.IOTransport{Reader: running.stdout, Writer: running.stdin}, process: running, scratch: folder}, nil
}

func hasFiles(setup world.Setup) bool { return len(setup.Files) > 0 || setup.Folder != "" }

func mentionsDir(server world.MCP) bool {
	words := slices.Clone(server.Command)
	for _, value := range server.Env {
		words = append(words, value)
	}
	return strings.Contains(strings.Join(words, " "), dirMark)
}

var (
	variableMark = regexp.MustCompile(`\$\{(\w+)\}`)
	keyVariable  = regexp.MustCompile(`(?i)^[^=]*_KEY=`)
)

func newCommand(server world.MCP, setup world.Setup, folder *scratch) *exec.Cmd {
	words := make([]string, len(server.Command))
	for i, word := range server.Command {
		if words[i] = folder.fill(word); hasFiles(setup) {
			words[i] = locate(words[i], setup, folder.dir)
		}
	}
	command := exec.Command(words[0], words[1:]...)
	if command.Dir = setup.Dir; hasFiles(setup) {
		command.Dir = folder.dir
	}
	// A tool may show its environment to the model, so keys go only where `env` sends them.
	command.Env = slices.DeleteFunc(command.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return keyVariable.MatchString(entry) || slices.Contains(setup.KeyVariables, name)
	})
	for name, value := range server.Env {
		command.Env = append(command.Env, name+"="+variableMark.ReplaceAllStringFunc(folder.fill(value), os.ExpandEnv))
	}
	return command
}

// locate keeps a word's meaning when the command runs in the scratch folder: a
// file beside the suite is made absolute, and what was copied leads to its copy.
func locate(word string, setup world.Setup, scratchDir string) string {
	if filepath.IsAbs(word) || (filepath.IsLocal(word) && exists(filepath.Join(scratchDir, word))) {
		return word
	}
	original, err := filepath.Abs(filepath.Join(setup.Dir, word))
	if err != nil {
		return word
	}
	info, err := os.Stat(original)
	if err != nil {
		return word
	}
	if inside, err := filepath.Rel(sourceFolder(setup), original); setup.Folder != "" && err == nil && filepath.IsLocal(inside) {
		return filepath.Join(scratchDir, inside)
	}
	if info.IsDir() {
		return word
	}
	return original
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// serverProcess is a running stdio server. Its methods do nothing on nil.
type serverProcess struct {
	*process.Process
	stdin  io.WriteCloser
	stdout io.ReadCloser
	stderr process.Tail
}

func startProcess(command *exec.Cmd) (*serverProcess, error) {
	// Not StdoutPipe, which is closed at exit with the last answer perhaps unread.
	stdout, serverEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer serverEnd.Close()
	server := &serverProcess{stdout: stdout}
	command.Stdout, command.Stderr = serverEnd, &server.stderr
	if server.stdin, err = command.StdinPipe(); err == nil {
		server.Process, err = process.Start(command)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w; correct the mcp `command`", err), stdout.Close())
	}
	return server, nil
}

func (s *serverProcess) exitsSoon() bool {
	select {
	case <-s.Done():
		return true
	case <-time.After(exitGrace):
		return false
	}
}

// lastWords says how a failed server ended, if it did, and what it last printed.
func (s *serverProcess) lastWords() (words string) {
	if s == nil {
		return ""
	}
	if s.exitsSoon() {
		words = "; it exited"
		if err := s.Wait(); err != nil {
			words += " with " + err.Error()
		}
	}
	if tail := s.stderr.Lines(stderrLines); tail != "" {
		words += "\nits standard error ends:\n" + tail
	}
	return words
}

// stop ends the server as the protocol asks: its input is closed, then it is signalled.
func (s *serverProcess) stop() {
	if s == nil {
		return
	}
	_ = s.stdin.Close() // either pipe may be closed already
	if !s.exitsSoon() {
		s.Stop(exitGrace)
	}
	_ = s.stdout.Close()
}
