package lower

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
)

// show prints lowered code compactly, leaving out ranges and empty fields.
func show(x any) string {
	switch x := x.(type) {
	case *ir.Name:
		return x.ID
	case *ir.Str:
		return fmt.Sprintf("%q", x.Value)
	case *ir.Const:
		return "#" + x.Value
	case *ir.Attr:
		return show(x.X) + "." + x.Name
	case *ir.Binary:
		return "(" + show(x.X) + " " + x.Op + " " + show(x.Y) + ")"
	case ir.Field:
		if x.Key == nil {
			return show(x.Value)
		}
		return show(x.Key) + ":" + show(x.Value)
	case *ir.Call:
		args := show(x.Args)
		return map[bool]string{true: "new "}[x.New] + show(x.Fn) + "(" + args[1:len(args)-1] + ")"
	case *ir.Type:
		name := x.Name + [...]string{"", "<list>", "<set>", "<map>", "<string>", "<number>", "<bool>"}[x.Kind]
		if x.Elem != nil {
			name += show(x.Elem)
		}
		return name
	}
	var parts []string
	switch v := reflect.Indirect(reflect.ValueOf(x)); v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, show(v.Index(i).Interface()))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			switch {
			case value.IsZero() || field.Type == reflect.TypeFor[ir.Range]() || value.Kind() == reflect.Slice && value.Len() == 0:
			case value.Kind() == reflect.Bool:
				parts = append(parts, field.Name)
			case field.Name == "X" || field.Name == "Target" || field.Name == "Items" || field.Name == "Fields" || field.Name == "Parts":
				parts = append(parts, show(value.Interface()))
			default:
				parts = append(parts, field.Name+"="+show(value.Interface()))
			}
		}
		return v.Type().Name() + "{" + strings.Join(parts, " ") + "}"
	}
	return fmt.Sprint(x)
}
