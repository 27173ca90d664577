// Package awsfront is one emulated AWS account: moto, behind fakes of the calls that moto lacks or
// answers too leniently. Each fake follows the service's API reference.
package awsfront

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Call is one request to AWS.
type Call struct {
	Service, Region string
	// Action is the operation's name, or the method and path for a REST service such as EKS.
	Action string
	// Form holds the parameters of a Query service such as IAM or EC2.
	Form url.Values
	Body []byte
	HTTP *http.Request
}

// Handler answers a call and returns true, or leaves it to the next.
type Handler func(w http.ResponseWriter, call *Call) bool

// fakes is filled by a file per fake. Each account makes its own handlers, which may keep state.
var fakes []func(*Front) Handler

// Front is the endpoint of one account.
type Front struct {
	Account string

	moto     *httputil.ReverseProxy
	mu       sync.Mutex
	handlers []Handler
	calls    []*Call
}

// New is an account on the moto server at this URL.
func New(moto *url.URL, account string) *Front {
	f := &Front{Account: account, moto: httputil.NewSingleHostReverseProxy(moto)}
	for _, fake := range fakes {
		f.handlers = append(f.handlers, fake(f))
	}
	return f
}

// Intercept puts a handler before all others, to watch, delay or fail calls.
func (f *Front) Intercept(handler Handler) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.handlers = append([]Handler{handler}, f.handlers...)
}

// Calls are the calls so far, or those with one of these actions.
func (f *Front) Calls(actions ...string) []*Call {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(f.calls), func(call *Call) bool {
		return len(actions) > 0 && !slices.Contains(actions, call.Action)
	})
}

func (f *Front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	call := parseCall(r)
	f.mu.Lock()
	f.calls = append(f.calls, call)
	handlers := f.handlers
	f.mu.Unlock()
	for _, handler := range handlers {
		if handler(w, call) {
			return
		}
	}
	Relay(w, f.Forward(call))
}

func parseCall(r *http.Request) *Call {
	body, _ := io.ReadAll(r.Body)
	call := &Call{HTTP: r, Body: body, Action: r.Method + " " + r.URL.Path}
	// A signature's scope is key/date/region/service/aws4_request.
	if scope := strings.Split(r.Header.Get("Authorization"), "/"); len(scope) > 4 {
		call.Region, call.Service = scope[2], scope[3]
	}
	if target := r.Header.Get("X-Amz-Target"); target != "" {
		call.Action = target[strings.LastIndex(target, ".")+1:]
	} else if strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded") {
		call.Form, _ = url.ParseQuery(string(body))
		call.Action = call.Form.Get("Action")
	}
	return call
}

// Forward sends a call to moto, with any change made to its Form or Body, and returns the answer.
func (f *Front) Forward(call *Call) *httptest.ResponseRecorder {
	body := call.Body
	if call.Form != nil {
		body = []byte(call.Form.Encode())
	}
	r := call.HTTP.Clone(call.HTTP.Context())
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	r.Header.Set("X-Moto-Account-Id", f.Account)
	r.Header.Del("Accept-Encoding")
	answer := httptest.NewRecorder()
	f.moto.ServeHTTP(answer, r)
	return answer
}

// Relay writes an answer from Forward, whose body may have been changed.
func Relay(w http.ResponseWriter, answer *httptest.ResponseRecorder) {
	maps.Copy(w.Header(), answer.Header())
	w.Header().Del("Content-Length")
	w.Header().Del("X-Amz-Crc32")
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Bytes())
}

var apiVersions = map[string]string{"ec2": "2016-11-15", "iam": "2010-05-08", "autoscaling": "2011-01-01"}

// Query asks moto directly, in the Query protocol, and decodes the XML answer into result unless that is nil.
func (f *Front) Query(service, region, action string, result any, parameters ...string) error {
	return query(func(r *http.Request) *httptest.ResponseRecorder { return f.Forward(parseCall(r)) }, service, region, action, result, parameters)
}

// QueryAsClient is Query through the fakes, as a provider would call.
func (f *Front) QueryAsClient(service, region, action string, result any, parameters ...string) error {
	return query(func(r *http.Request) *httptest.ResponseRecorder {
		answer := httptest.NewRecorder()
		f.ServeHTTP(answer, r)
		return answer
	}, service, region, action, result, parameters)
}

func query(send func(*http.Request) *httptest.ResponseRecorder, service, region, action string, result any, parameters []string) error {
	form := url.Values{"Action": {action}, "Version": {apiVersions[service]}}
	for pair := range slices.Chunk(parameters, 2) {
		form.Set(pair[0], pair[1])
	}
	r := httptest.NewRequest(http.MethodPost, "http://127.0.0.1/", strings.NewReader(form.Encode()))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	r.Header.Set("Authorization", fmt.Sprintf("AWS4-HMAC-SHA256 Credential=lab/20260101/%s/%s/aws4_request, SignedHeaders=host, Signature=0", region, service))
	answer := send(r)
	if answer.Code != http.StatusOK {
		return fmt.Errorf("%s: %s", action, answer.Body)
	}
	if result == nil {
		return nil
	}
	return xml.Unmarshal(answer.Body.Bytes(), result)
}

// Refuse answers with an error in the call's own protocol. It returns true, for a Handler to return.
func Refuse(w http.ResponseWriter, call *Call, status int, code, message string) bool {
	type detail struct{ Code, Message string }
	switch {
	case call.Form == nil:
		w.Header().Set("X-Amzn-Errortype", code)
		return AnswerJSON(w, status, map[string]string{"__type": code, "message": message})
	case call.Service == "ec2":
		return AnswerXML(w, status, "Response", struct {
			Error detail `xml:"Errors>Error"`
		}{detail{code, message}})
	default:
		return AnswerXML(w, status, "ErrorResponse", struct{ Error detail }{detail{code, message}})
	}
}

// AnswerJSON writes a JSON answer. It returns true, for a Handler to return.
func AnswerJSON(w http.ResponseWriter, status int, body any) bool {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
	return true
}

// AnswerXML writes an XML answer under a root element. It returns true, for a Handler to return.
func AnswerXML(w http.ResponseWriter, status int, root string, body any) bool {
	w.Header().Set("Content-Type", "text/xml")
	w.WriteHeader(status)
	_ = xml.NewEncoder(w).EncodeElement(body, xml.StartElement{Name: xml.Name{Local: root}})
	return true
}
