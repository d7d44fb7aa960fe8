package logs

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ctxls/ctxls/internal/request"
)

// unmarshal is lenient, since tools' output can put any bytes in a log.
func unmarshal(data []byte, into any) error {
	return json.Unmarshal(data, into, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// unmarshalRecord decodes a line into the fields that the used types of record
// share. Another type may give those names other meanings; of such a record
// only the type is kept.
func unmarshalRecord[R any](line []byte, r *R, kind *string, used ...string) error {
	err := unmarshal(line, r)
	if _, clash := errors.AsType[*json.SemanticError](err); !clash {
		return err
	}
	var head struct {
		Type string `json:"type"`
	}
	if unmarshal(line, &head) != nil || slices.Contains(used, head.Type) {
		return err
	}
	var zero R
	*r = zero
	*kind = head.Type
	return nil
}

// A count is a number of tokens. A negative or absurd one fails to decode.
type count = uint32

// A size is the length of a JSON value whose content is not needed.
type size int

func (s *size) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	*s = size(len(raw))
	return err
}

// A moment is a time written as RFC 3339, or as Unix seconds or milliseconds.
// It is zero for anything else.
type moment struct{ at time.Time }

func (m *moment) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	if raw.Kind() == '"' {
		text := string(raw[1 : len(raw)-1])
		if len(text) > 10 && text[10] == ' ' { // as Python prints a datetime
			text = text[:10] + "T" + text[11:]
		}
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700"} {
			if m.at, _ = time.Parse(layout, text); !m.at.IsZero() {
				break
			}
		}
	} else if n, _ := strconv.ParseFloat(string(raw), 64); n > 1e11 {
		m.at = time.UnixMilli(int64(n))
	} else if n > 0 {
		m.at = time.UnixMilli(int64(n * 1000))
	}
	return err
}

// content is a message's text or list of blocks, reduced to its size and to
// the blocks about tools. Images do not count.
type content struct {
	bytes int
	tools []block
}

type block struct {
	Type    string  `json:"type"`
	ID      string  `json:"id"`
	Name    string  `json:"name"`
	CallID  string  `json:"tool_use_id"`
	Text    size    `json:"text"`
	Content content `json:"content"`
	// Gemini's parts have no type.
	Response *struct {
		Response size `json:"response"`
	} `json:"functionResponse"`
}

func (c *content) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '[' {
		raw, err := dec.ReadValue()
		c.bytes = len(raw)
		return err
	}
	if _, err := dec.ReadToken(); err != nil {
		return err
	}
	for kind := dec.PeekKind(); kind != ']'; kind = dec.PeekKind() {
		var b block
		var into any = &b
		if kind != '{' {
			into = &b.Text
		}
		if err := json.UnmarshalDecode(dec, into); err != nil {
			return err
		}
		c.bytes += int(b.Text)
		if b.Name != "" || b.CallID != "" || b.Response != nil {
			c.tools = append(c.tools, b)
		}
	}
	_, err := dec.ReadToken()
	return err
}

// A toolList is a list of tool definitions, and nil if the log has none there.
type toolList []request.Block

func (l *toolList) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	if err != nil || raw.Kind() != '[' {
		return err
	}
	tools, err := request.ParseTools(raw.Clone())
	*l = append(toolList{}, tools...)
	return err
}

// merge returns the list with the given tools added or replaced.
func (l toolList) merge(added toolList) toolList {
	merged := append(toolList{}, l...)
	for _, tool := range added {
		if i := slices.IndexFunc(merged, func(b request.Block) bool { return b.Name == tool.Name }); i >= 0 {
			merged[i] = tool
		} else {
			merged = append(merged, tool)
		}
	}
	return merged
}

func (l toolList) without(name string) toolList {
	return slices.DeleteFunc(slices.Clone(l), func(b request.Block) bool { return b.Name == name })
}

// A diagnosis is a provider's reason for a miss: a word, or an object whose
// type is that word.
type diagnosis string

func (d *diagnosis) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var value any
	err := json.UnmarshalDecode(dec, &value)
	if object, ok := value.(map[string]any); ok {
		value = object["type"]
	}
	word, _ := value.(string)
	*d = diagnosis(word)
	return err
}
