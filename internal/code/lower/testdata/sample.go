package agent

import (
	_ "embed"
	. "example.com/dot"
	sdk "example.com/sdk/v2"
	"fmt"
)

//go:embed prompts/base.md
var base string

const (
	first Kind = iota
	second
)

var a, b = pair()

type Registry struct {
	*sdk.Base[T]
	tools, spare map[string]*Tool
}

type Tools []Tool

type Namer interface{ Name() string }

func (r *Registry) All(ctx context.Context, names ...string) (out iter.Seq[Tool], err error) {
	return nil, nil
}

func literals() {
	x := []*sdk.Block{{Text: "a\n" + `b\n`}, {'c'}}
	y := map[Kind]Tools{first: {{Name: "n"}}}
	z := &Tool{Run: func(int) {}}
	m, l, c, p := make(map[string]int), make(Tools, 0, 4), make(chan Tool), new(Tool)
}

func expressions() {
	out = append(out, more[1:]...)
	n += -len(string(data[:max]))
	i++
	v, ok := (*p).(sdk.Tool)
	sdk.Decode[Reply](pick[string](handlers[name](Tools(x))))
}

func control() {
	if err := run(); !ok {
		panic(err)
	} else if b {
		return
	}
	for i := 0; i < n; i++ {
		continue
	}
	for k, v := range m {
		go use(k)
		ch <- v
	}
	switch kind() {
	case 1, 2:
		one()
		break
	default:
		other()
	}
	switch {
	case a:
		one()
	}
	switch v := x.(type) {
	case *Tool:
		use(v)
	default:
	}
	select {
	case v := <-ch:
		use(v)
	default:
		idle()
	}
	defer done()
}
