package suite

// Options are the flags that shape generated and imported suites.
type Options struct {
	Seed uint64
	// Count is how many tasks a generator makes; 0 leaves it to the generator.
	Count int
	// Turns and Mess set the length and messiness of fresh dialogues.
	Turns int
	Mess  float64
	// Split and Solo choose τ²-bench's tasks and its mode without a customer.
	Split string
	Solo  bool
	// Size is the bank's: "small", or "" for the default.
	Size string
}
