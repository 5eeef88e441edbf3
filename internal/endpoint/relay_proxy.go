package endpoint

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"strconv"
	"strings"
	"time"

	"fairtrial/internal/chat"
	"fairtrial/internal/toolcall"
)

// Proxy passes one request to the server as it is, with no limit or timeout of
// ours. Paths under /v1 go under the base URL, and others to the same host. The
// key is added to a request that brings none. If heard is set, it gets a chat
// completion's reply before the client gets the end of it.
func (e *Endpoint) Proxy(w http.ResponseWriter, r *http.Request, heard func(*chat.Exchange)) {
	proxy := &httputil.ReverseProxy{
		Rewrite: e.redirect, Transport: e.client.Transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode >= http.StatusBadRequest {
				return e.redactBody(response)
			}
			if heard != nil && response.StatusCode == http.StatusOK {
				response.Body = &overheard{ReadCloser: response.Body, heard: heard}
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			WriteError(w, http.StatusBadGateway, string(chat.Unreachable), e.Redact(e.URL+" gave no reply: "+err.Error()))
		},
	}
	proxy.ServeHTTP(w, r)
}

func (e *Endpoint) redirect(request *httputil.ProxyRequest) {
	target := *e.base
	path, underBase := strings.CutPrefix(request.In.URL.Path, "/v1/")
	if underBase {
		address := request.Out.URL
		address.Path, address.RawPath = "/"+path, strings.TrimPrefix(address.RawPath, "/v1")
	} else {
		target.Path, target.RawPath = "", ""
	}
	request.SetURL(&target)
	header := request.Out.Header
	header.Del("Accept-Encoding") // a compressed reply could be neither read nor redacted
	if header.Get("Authorization") == "" && header.Get("X-Api-Key") == "" {
		e.authorize(header, path)
	}
}

func (e *Endpoint) redactBody(response *http.Response) error {
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxReplyBytes))
	text := e.Redact(string(body))
	response.Body, response.ContentLength = io.NopCloser(strings.NewReader(text)), int64(len(text))
	response.Header.Set("Content-Length", strconv.Itoa(len(text)))
	return err
}

// overheard keeps a copy of a body, and reads it as a reply once it has ended.
type overheard struct {
	io.ReadCloser
	heard func(*chat.Exchange)
	body  []byte
}

func (o *overheard) Read(buffer []byte) (int, error) {
	count, err := o.ReadCloser.Read(buffer)
	if o.heard != nil && len(o.body) <= maxBodyBytes {
		o.body = append(o.body, buffer[:count]...)
	}
	last := bytes.TrimSpace(o.body)
	if err != nil || bytes.HasSuffix(last, []byte("\ndata: [DONE]")) || bytes.HasSuffix(last, []byte("\ndata:[DONE]")) {
		o.report()
	}
	return count, err
}

// Close covers a client that hangs up as soon as it has the finish reason.
func (o *overheard) Close() error {
	o.report()
	return o.ReadCloser.Close()
}

func (o *overheard) report() {
	if o.heard == nil {
		return
	}
	response := &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(o.body))}
	outcome := readResponse(response, time.Now(), toolcall.Toolset(nil).Classify)
	o.heard(&outcome.Exchange)
	o.heard, o.body = nil, nil
}
