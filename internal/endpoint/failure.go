package endpoint

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"fairtrial/internal/chat"
	"fairtrial/internal/jsonvalue"
	"fairtrial/internal/memo"
)

// serverError is a server's complaint, out of whichever envelope it came in.
type serverError struct {
	message string
	// code is a status given in the body, or 0.
	code int
	// whole is all of it, for the codes and types that servers put in many places.
	whole string
}

type errorEnvelope struct {
	Error    json.RawMessage   `json:"error"`
	Errors   []json.RawMessage `json:"errors"`
	Object   string            `json:"object"`
	Message  string            `json:"message"`
	Title    string            `json:"title"`
	Detail   json.RawMessage   `json:"detail"`
	Code     json.RawMessage   `json:"code"`
	Metadata struct {
		Raw json.RawMessage `json:"raw"`
	} `json:"metadata"`
}

// parseServerError returns nil for a body that holds no error, unless the
// status or the event's name has already said that it is one.
func parseServerError(body []byte, known bool) *serverError {
	inner, found := unwrapError(body)
	if !found && !known {
		return nil
	}
	failure := &serverError{whole: withoutEchoes(body)}
	var fields errorEnvelope
	_ = json.Unmarshal(inner, &fields) // what is no object is quoted as it is
	for _, part := range []string{fields.Message, fields.Title, plainText(fields.Detail), plainText(fields.Metadata.Raw)} {
		if part != "" && failure.message != "" {
			failure.message += ": "
		}
		failure.message += part
	}
	failure.message = cmp.Or(failure.message, plainText(inner))
	if code, err := strconv.Atoi(plainText(fields.Code)); err == nil && code >= 400 && code < 600 {
		failure.code = code
	}
	return failure
}

// withoutEchoes leaves out the fields in which servers quote the request or the
// model, whose words say nothing of the failure.
func withoutEchoes(body []byte) string {
	parsed, err := jsonvalue.Parse(string(body))
	if err != nil {
		return string(body)
	}
	dropEchoes(parsed)
	return jsonvalue.Text(parsed)
}

func dropEchoes(value any) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			dropEchoes(element)
		}
	case map[string]any:
		for _, echo := range []string{"failed_generation", "input", "flagged_input", "messages", "choices"} {
			delete(value, echo)
		}
		for _, member := range value {
			dropEchoes(member)
		}
	}
}

func unwrapError(body []byte) (inner json.RawMessage, found bool) {
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0]
	}
	var envelope errorEnvelope
	_ = json.Unmarshal(body, &envelope) // what is no object holds no envelope
	switch {
	case isSet(envelope.Error):
		return envelope.Error, true
	case len(envelope.Errors) > 0:
		return envelope.Errors[0], true
	}
	return body, envelope.Object == "error"
}

func plainText(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		text = string(value)
	}
	return strings.TrimSpace(text)
}

func anyOf(patterns ...string) memo.Pattern {
	return memo.Regexp("(?i)" + strings.Join(patterns, "|"))
}

// What servers say, where the status alone misleads.
var (
	contextOverflow = anyOf(`exceed_context_size`, `context_length_exceeded`, `context size has been exceeded`,
		`exceeds? the (available |model's maximum |model's )?context`, `maximum context length`,
		`(longer|greater) than the (model's )?context length`, `max_tokens must be at least 1, got -`,
		`context the overflows`, `exceeded model token limit`, `prompt exceeds max length`, `"code":\s*"1261"`,
		`exceeds the maximum number of tokens allowed`, `prompt is too long`, `longer than the maximum model length`)
	spentQuota = anyOf(`insufficient_quota`, `insufficient (balance|credits)`, `exceeded_current_quota`, `spend limit`,
		`credit balance is too low`, `"code":\s*"(1113|10039)"`, `"quotaId":\s*"[^"]*PerDay`, `limit: 0\b`)
	badKey      = anyOf(`api key not valid`, `invalid.api.key`, `incorrect api key`, `authentication_error`)
	moderation  = anyOf(`"reasons":\s*\[`, `content_filter`, `content_policy_violation`)
	rateLimit   = anyOf(`rate.limit`, `too many requests`)
	neverClears = anyOf(`requires --jinja`, `failed to parse tool call arguments`, `request too large for`)
	// The server's parser will fail on the same output again; a retry would only reroll the model.
	parserFailure = anyOf(`failed to parse input at pos`, `xml syntax error`, `error parsing tool call`)
	wrongPath     = anyOf(`unexpected endpoint or method`)
	waitInBody    = anyOf(`(?:"retryDelay":\s*"|(?:retry|try again) in )((?:[\d.]+(?:ms|s|m|h))+)`)
)

func failedStatus(response *http.Response, body []byte) result {
	outcome := result{Exchange: chat.Exchange{HTTPStatus: response.StatusCode}}
	failure := parseServerError(body, true)
	failure.message = cmp.Or(failure.message, response.Status)
	status := response.StatusCode
	if status == http.StatusPaymentRequired && response.Header.Get("Retry-After") != "" {
		failure.whole, status = "", http.StatusTooManyRequests // credit that is only held by requests in flight
	}
	failure.classify(&outcome, status)
	outcome.followHeaders(response.Header)
	return outcome
}

// classify takes status 0 for an error inside a successful response.
func (e *serverError) classify(outcome *result, status int) {
	outcome.Outcome, outcome.Error = e.outcome(cmp.Or(status, e.code)), e.message
	switch outcome.Outcome {
	case chat.RateLimited, chat.Timeout, chat.ServerError:
		outcome.retryable = !parserFailure.MatchString(e.whole) && status != http.StatusNotImplemented
	}
	if match := waitInBody.FindStringSubmatch(e.whole); match != nil {
		outcome.wait, _ = time.ParseDuration(match[1]) // unreadable means no wait was given
	}
}

func (e *serverError) outcome(status int) chat.Outcome {
	says := func(pattern memo.Pattern) bool { return pattern.MatchString(e.whole) }
	switch {
	case says(parserFailure): // first, because it quotes the model, which may say anything
		return chat.ServerError
	case says(contextOverflow):
		return chat.ContextOverflow
	case says(neverClears):
		return chat.Rejected
	case says(moderation):
		return chat.Filtered
	case says(spentQuota), says(badKey), status == 401, status == 402, status == 403:
		return chat.Unauthorized
	case status == 429, status == 0 && says(rateLimit):
		return chat.RateLimited
	case status == 408:
		return chat.Timeout
	case says(wrongPath), status/100 == 3:
		return chat.BadReply
	case status/100 == 4:
		return chat.Rejected
	}
	return chat.ServerError
}

// followHeaders takes the server's word on whether and when to try again.
func (r *result) followHeaders(header http.Header) {
	if should, err := strconv.ParseBool(header.Get("X-Should-Retry")); err == nil {
		r.retryable = should
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		r.wait = time.Until(date)
	} else if wait, ok := waitIn(header.Get("Retry-After"), "s"); ok {
		r.wait = wait
	} else if wait, ok := waitIn(header.Get("X-Ratelimit-Reset"), "s"); ok && r.Outcome == chat.RateLimited && wait < 24*time.Hour {
		r.wait = wait // larger values are timestamps
	}
	if wait, ok := waitIn(header.Get("Retry-After-Ms"), "ms"); ok {
		r.wait = wait
	}
}

func waitIn(number, unit string) (time.Duration, bool) {
	wait, err := time.ParseDuration(strings.TrimSpace(number) + unit)
	return wait, err == nil
}
