//go:build !linux

package sandbox

import (
	"errors"
	"time"
)

// Watch needs Linux, as the sandbox does.
func Watch(func(path string, at time.Time), ...string) (stop func() (dropped bool), err error) {
	return nil, errors.ErrUnsupported
}
