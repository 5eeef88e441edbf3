package terminal

import (
	"runtime"
	"strings"
)

// ShellWord quotes text for a command that the user is told to run.
func ShellWord(text string) string {
	special := " \t\n'\"`$&|;<>()*?[]{}#~!"
	if runtime.GOOS != "windows" { // where every path has one
		special += `\`
	}
	if text != "" && !strings.ContainsAny(text, special) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
