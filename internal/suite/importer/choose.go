package importer

import (
	"crypto/sha256"
	"slices"
	"strings"

	"fairtrial/internal/chat"
	"fairtrial/internal/seeded"
	"fairtrial/internal/suite"
)

// Dedupe keeps the first of the tasks that put the same question: the same
// system prompt, user's turns and tool names, however they are spaced.
func (im *Import) Dedupe() {
	seen := map[[sha256.Size]byte]bool{}
	im.Tasks = slices.DeleteFunc(im.Tasks, func(task *suite.Task) bool {
		question := [][]string{nil, strings.Fields(task.System)}
		for _, tool := range task.Tools {
			question[0] = append(question[0], tool.Name)
		}
		for _, turn := range task.Turns {
			question = append(question, strings.Fields(turn.Say))
		}
		digest := sha256.Sum256(chat.JSON(question))
		if seen[digest] {
			im.remarkAt(chat.Excerpt(task.ID, 40), "A duplicate was removed")
			return true
		}
		seen[digest] = true
		return false
	})
}

// Sample keeps at most count tasks, chosen by the seed, in the file's order.
func (im *Import) Sample(count int, seed uint64) {
	chosen := map[*suite.Task]bool{}
	for _, task := range seeded.Shuffled(seeded.New(seed, "import"), im.Tasks)[:min(count, len(im.Tasks))] {
		chosen[task] = true
	}
	im.Tasks = slices.DeleteFunc(im.Tasks, func(task *suite.Task) bool { return !chosen[task] })
}
