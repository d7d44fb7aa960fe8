package lsp

import (
	"fmt"
	"path/filepath"
	"time"

	"go.lsp.dev/protocol"
)

// showProgress shows that a project is being analysed until end is called.
func (s *server) showProgress(p *project) (end func()) {
	if !s.client.progress {
		return func() {}
	}
	ended, folder := make(chan struct{}), filepath.Base(p.Root())
	timer := time.AfterFunc(s.progressAfter, func() {
		token := protocol.String(fmt.Sprint("ctxls-", time.Now().UnixNano()))
		if s.conn.call(protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token})(nil) != nil {
			return
		}
		report := func(value any) {
			s.conn.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: token, Value: encode(value)})
		}
		report(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: "Checking agents", Message: &folder})
		<-ended
		report(&protocol.WorkDoneProgressEnd{Kind: "end"})
	})
	return func() {
		timer.Stop()
		close(ended)
	}
}
