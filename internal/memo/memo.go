// Package memo remembers the results of compiling text, such as a schema that
// thousands of episodes share.
package memo

import "sync"

// capacity bounds memory on suites whose tasks all differ.
const capacity = 1024

// Func wraps compile so that a text is usually compiled once. It is safe for
// concurrent use; so must the results be.
func Func[T any](compile func(string) (T, error)) func(string) (T, error) {
	var lock sync.Mutex
	results := map[string]func() (T, error){}
	return func(text string) (T, error) {
		lock.Lock()
		result, known := results[text]
		if !known {
			if len(results) >= capacity {
				clear(results)
			}
			result = sync.OnceValues(func() (T, error) { return compile(text) })
			results[text] = result
		}
		lock.Unlock()
		return result()
	}
}
