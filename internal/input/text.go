package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on what is read.
const (
	// MaxFileBytes bounds a file that is read whole: YAML or JSON.
	MaxFileBytes = 32 << 20
	// MaxLineBytes bounds one line of JSON Lines.
	MaxLineBytes = 16 << 20
)

var errNotText = errors.New("this is not UTF-8 text; save the file as UTF-8")

// Text decodes UTF-8, or UTF-16 where a byte order mark says so.
func Text(source io.Reader) io.Reader {
	return transform.NewReader(source, unicode.BOMOverride(transform.Nop))
}

// ReadFile returns a file's text, or adds a problem and returns false.
func ReadFile(path string, problems *Problems) ([]byte, bool) {
	file, err := os.Open(path)
	if err != nil {
		problems.AddError(path, err)
		return nil, false
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(Text(file), MaxFileBytes+1))
	switch {
	case err != nil:
		problems.AddError(path, err)
	case len(text) > MaxFileBytes:
		problems.Add(path, "the file is over the limit of %d MiB; split it, or use JSON Lines, which is read a line at a time", MaxFileBytes>>20)
	case !isText(text):
		problems.AddError(Place(path, firstBadLine(text)), errNotText)
	default:
		return text, true
	}
	return nil, false
}

func isText(text []byte) bool { return utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 }

func firstBadLine(text []byte) (number int) {
	for line := range bytes.Lines(text) {
		if number++; !isText(line) {
			break
		}
	}
	return number
}

// Lines yields each line of a file that is not blank, with its number. The
// bytes are valid until the next line.
func Lines(path string, problems *Problems) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		file, err := os.Open(path)
		if err != nil {
			problems.AddError(path, err)
			return
		}
		defer file.Close()
		scanner := bufio.NewScanner(Text(file))
		scanner.Buffer(nil, MaxLineBytes)
		number := 1
		for ; scanner.Scan() && !problems.Full(); number++ {
			line := bytes.TrimSpace(scanner.Bytes())
			if !isText(line) {
				problems.AddError(Place(path, number), errNotText)
				return
			}
			if len(line) > 0 && !yield(number, line) {
				return
			}
		}
		if errors.Is(scanner.Err(), bufio.ErrTooLong) {
			problems.Add(Place(path, number), "the line is over the limit of %d MiB", MaxLineBytes>>20)
		} else if scanner.Err() != nil {
			problems.AddError(path, scanner.Err())
		}
	}
}

// Place names a line of a file.
func Place(path string, line int) string { return fmt.Sprintf("%s:%d", path, line) }
