package episode

import "fairtrial/internal/chat"

// SumExchanges is the part of a tally that the agent's exchanges alone give.
func SumExchanges(exchanges []chat.Exchange) (t Tally) {
	t.addExchanges(exchanges)
	return t
}
