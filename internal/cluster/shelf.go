package cluster

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"fairtrial/internal/run"
)

// A shelf is kept in the histories of workflows that never run, its pages. An
// item is compressed and cut into chunks, and each chunk is a signal. That
// costs one write and no workflow task, and since a page stays open until it is
// discarded, no retention period runs while a submitter is away.
const (
	pageWorkflow = "fairtrial-page"
	// pageQueue is polled by nobody.
	pageQueue = "fairtrial-pages"

	// These stay below the sizes at which Temporal begins to warn: 256 KB a
	// payload, and 10 MB or 10,240 events a history.
	chunkBytes = 200 << 10
	pageBytes  = 4 << 20
	pageChunks = 500

	// writePatience is how long the SDK keeps trying to store one chunk.
	writePatience = time.Minute
	chunkSignal   = "chunk"
)

// The flags in a chunk's first byte.
const (
	endsItem byte = 1 << iota
	endsPage
)

// mark is a place on a shelf: a page, and how much of that comes before it.
type mark struct{ page, chunks, bytes int }

func (m mark) after(chunk []byte) mark {
	if chunk[0]&endsPage != 0 {
		return mark{page: m.page + 1}
	}
	return mark{m.page, m.chunks + 1, m.bytes + len(chunk)}
}

func (m mark) before(other mark) bool {
	return m.page < other.page || m.page == other.page && m.chunks < other.chunks
}

type shelf struct {
	client    client.Client
	name      string
	read, end mark
	// partial is the start of an item whose last chunk has not been read.
	partial []byte
}

// Shelf implements run.Cluster.
func (t *Temporal) Shelf(name string) run.Shelf { return &shelf{client: t.client, name: name} }

func (s *shelf) pageID(page int) string { return fmt.Sprintf("%s/page-%d", s.name, page) }

func (s *shelf) Add(ctx context.Context, item []byte) error {
	for rest := compress(item); len(rest) > 0; {
		size := min(len(rest), chunkBytes)
		chunk := append([]byte{0}, rest[:size]...)
		if rest = rest[size:]; len(rest) == 0 {
			chunk[0] |= endsItem
		}
		if next := s.end.after(chunk); next.chunks >= pageChunks || next.bytes >= pageBytes {
			chunk[0] |= endsPage
		}
		if err := s.write(ctx, chunk); err != nil {
			return fmt.Errorf("cannot write to Temporal: %w", err)
		}
		s.end = s.end.after(chunk)
	}
	return nil
}

func (s *shelf) write(ctx context.Context, chunk []byte) error {
	ctx, cancel := context.WithTimeout(ctx, writePatience)
	defer cancel()
	id := s.pageID(s.end.page)
	if s.end.chunks > 0 { // this fails on a page that has been discarded, where a start would hide it
		return s.client.SignalWorkflow(ctx, id, "", chunkSignal, chunk)
	}
	_, err := s.client.SignalWithStartWorkflow(ctx, id, chunkSignal, chunk, client.StartWorkflowOptions{TaskQueue: pageQueue}, pageWorkflow)
	return err
}

func (s *shelf) Read(ctx context.Context, visit func([]byte) error) error {
	for {
		page := s.read.page
		chunks, err := s.chunksOf(ctx, page)
		if err != nil {
			return fmt.Errorf("cannot read from Temporal: %w", err)
		}
		for s.read.page == page && s.read.chunks < len(chunks) {
			if err := s.take(chunks[s.read.chunks], visit); err != nil {
				return err
			}
		}
		if s.read.page == page {
			return nil
		}
	}
}

func (s *shelf) take(chunk []byte, visit func([]byte) error) error {
	if s.read = s.read.after(chunk); s.end.before(s.read) {
		s.end = s.read
	}
	if s.partial = append(s.partial, chunk[1:]...); chunk[0]&endsItem == 0 {
		return nil
	}
	item, err := decompress(s.partial)
	if s.partial = nil; err != nil {
		return fmt.Errorf("%s is damaged: %w", s.name, err)
	}
	return visit(item)
}

func (s *shelf) chunksOf(ctx context.Context, page int) (chunks [][]byte, err error) {
	events := s.client.GetWorkflowHistory(ctx, s.pageID(page), "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	for events.HasNext() {
		event, err := events.Next()
		if err != nil {
			return chunks, unlessGone(err)
		}
		signal := event.GetWorkflowExecutionSignaledEventAttributes()
		if payloads := signal.GetInput().GetPayloads(); signal.GetSignalName() == chunkSignal && len(payloads) == 1 && len(payloads[0].GetData()) > 0 {
			chunks = append(chunks, payloads[0].GetData())
		}
	}
	return chunks, nil
}

// Discard closes the pages, which Temporal deletes after its retention period.
func (s *shelf) Discard(ctx context.Context) error {
	for page := 0; ; page++ {
		err := s.client.TerminateWorkflow(ctx, s.pageID(page), "", "in the run file")
		if err != nil && (page >= s.end.page || unlessGone(err) != nil) {
			return unlessGone(err)
		}
		if s.end != (mark{}) && page == s.end.page { // it has been read to its end
			return nil
		}
	}
}

// compressors are kept, since making one costs more than a typical exchange does to compress.
var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func compress(item []byte) []byte {
	var packed bytes.Buffer
	writer := compressors.Get().(*gzip.Writer)
	defer compressors.Put(writer)
	writer.Reset(&packed)
	_, _ = writer.Write(item) // a buffer takes everything
	_ = writer.Close()
	return packed.Bytes()
}

func decompress(packed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	item, err := io.ReadAll(reader)
	return item, errors.Join(err, reader.Close())
}
