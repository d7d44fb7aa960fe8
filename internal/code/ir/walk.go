package ir

// Walk calls visit on n and, while visit returns true, on everything inside it.
func Walk(n Node, visit func(Node) bool) {
	if n != nil && visit(n) {
		Children(n, func(child Node) { Walk(child, visit) })
	}
}

// Any reports whether n, or anything inside it, passes the test.
func Any(n Node, test func(Node) bool) (found bool) {
	Walk(n, func(n Node) bool {
		found = found || test(n)
		return !found
	})
	return found
}

// Children calls visit on each node directly inside n, in the order of evaluation.
func Children(n Node, visit func(Node)) {
	each := func(nodes ...Node) {
		for _, child := range nodes {
			if child != nil {
				visit(child)
			}
		}
	}
	fields := func(fields []Field) {
		for _, f := range fields {
			each(f.Key, f.Value)
		}
	}
	switch n := n.(type) {
	case *Attr:
		each(n.X)
	case *Index:
		each(n.X, n.Key)
	case *Slice:
		each(n.X, n.Low, n.High)
	case *Concat:
		each(n.Parts...)
	case *Slot:
		each(n.X)
	case *Binary:
		each(n.X, n.Y)
	case *Unary:
		each(n.X)
	case *Cond:
		each(n.If, n.Then, n.Else)
	case *List:
		each(n.Items...)
	case *Spread:
		each(n.X)
	case *Record:
		fields(n.Fields)
	case *Comprehension:
		for _, clause := range n.Clauses {
			visit(clause)
		}
		each(n.Key, n.Value)
	case *Call:
		each(n.Fn)
		fields(n.Args)
	case *Typed:
		each(n.X)
	case *Other:
		each(n.Inside...)
	case *Assign:
		each(n.Value, n.Target)
	case *Return:
		each(n.X)
	case *Yield:
		each(n.X)
	case *If:
		each(n.Cond)
		each(n.Then...)
		each(n.Else...)
	case *Loop:
		each(n.Over, n.Key, n.Value, n.While)
		each(n.Body...)
	case *Spawn:
		visit(n.Call)
	case *Func:
		each(n.Decorators...)
		for _, p := range n.Params {
			each(p.Default)
		}
		each(n.Body...)
	case *Class:
		each(n.Decorators...)
		each(n.Bases...)
		each(n.Body...)
	}
}
