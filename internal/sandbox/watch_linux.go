package sandbox

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// Watch calls opened for each file that is opened under the folders, from the
// host or through any mount. Stop waits for the last call, and says whether
// the kernel had to drop events.
func Watch(opened func(path string, at time.Time), folders ...string) (stop func() (dropped bool), err error) {
	descriptor, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w; raise fs.inotify.max_user_instances", err)
	}
	w := &watcher{events: os.NewFile(uintptr(descriptor), "inotify"), folders: map[uint32]string{}, opened: opened}
	for _, folder := range folders {
		if err := w.add(descriptor, folder); err != nil {
			_ = w.events.Close() // nothing was written
			return nil, fmt.Errorf("cannot watch files: %w", err)
		}
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		w.drain(w.events.Read)
		w.drain(func(buffer []byte) (int, error) { return unix.Read(descriptor, buffer) }) // what was still queued
	}()
	return func() bool {
		_ = w.events.SetReadDeadline(time.Now()) // cannot fail on a descriptor that is polled
		<-done
		_ = w.events.Close()
		return w.dropped
	}, nil
}

type watcher struct {
	events  *os.File
	folders map[uint32]string
	opened  func(string, time.Time)
	dropped bool
}

func (w *watcher) add(descriptor int, root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		id, err := unix.InotifyAddWatch(descriptor, path, unix.IN_OPEN)
		w.folders[uint32(id)] = path
		return err
	})
}

func (w *watcher) drain(read func([]byte) (int, error)) {
	buffer := make([]byte, 64<<10)
	for {
		size, err := read(buffer)
		if err != nil {
			return
		}
		for events, now := buffer[:size], time.Now(); len(events) > 0; {
			id, mask, length := binary.NativeEndian.Uint32(events), binary.NativeEndian.Uint32(events[4:]), binary.NativeEndian.Uint32(events[12:])
			name := bytes.TrimRight(events[unix.SizeofInotifyEvent:][:length], "\x00")
			events = events[unix.SizeofInotifyEvent+length:]
			w.dropped = w.dropped || mask&unix.IN_Q_OVERFLOW != 0
			if mask == unix.IN_OPEN { // and not a folder being listed
				w.opened(filepath.Join(w.folders[id], string(name)), now)
			}
		}
	}
}
