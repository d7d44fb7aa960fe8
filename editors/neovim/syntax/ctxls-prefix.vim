" The preview of a prefix. docs/protocol.md says what the start of each line means.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'ctxls-prefix'

syntax match ctxlsTitle /\%1l.*/ contains=ctxlsDetail
syntax match ctxlsDetail / · .*/ contained
syntax match ctxlsField /^\%(Size\|Reusable\|Cost\|Hash\|Was\|Unsaved\|Paused\)\ze /
syntax match ctxlsReused /█\+/
syntax match ctxlsLost /░\+/
syntax match ctxlsHash /\<\x\{12}\>/
syntax match ctxlsChanged /\%(^Unsaved \|^Paused \)\@8<= *\%( \|prefix unchanged\)\@!.*/
syntax match ctxlsNote /^\%(Note:\|  *# \).*/
syntax match ctxlsRow /^  \+\d\+  .*/ contains=ctxlsStatic,ctxlsSlow,ctxlsVolatile
syntax match ctxlsHeading /^━━.*/ contains=ctxlsRule
syntax match ctxlsRule /━\+/ contained
syntax match ctxlsBreakpoint /^◆.*/
syntax match ctxlsCut /^✂.*/

syntax match ctxlsStatic /  \zs\%(static\|unknown\)\ze\%(  \|$\)/ contained nextgroup=ctxlsSource
syntax match ctxlsSlow /  \zs\%(machine\|day\)\ze\%(  \|$\)/ contained nextgroup=ctxlsSource
syntax match ctxlsVolatile /  \zs\%(session\|request\)\ze\%(  \|$\)/ contained nextgroup=ctxlsSource
syntax match ctxlsSource /.*/ contained

syntax match ctxlsText /^[│┆].*/ contains=ctxlsReusedGutter,ctxlsLostGutter,ctxlsHole
syntax match ctxlsReusedGutter /^│/ contained
syntax match ctxlsLostGutter /^┆/ contained
syntax match ctxlsHole /⟨[^⟩]*⟩/ contained

highlight default link ctxlsTitle Title
highlight default link ctxlsHeading Title
highlight default link ctxlsDetail Comment
highlight default link ctxlsField Comment
highlight default link ctxlsNote Comment
highlight default link ctxlsSource Comment
highlight default link ctxlsRule NonText
highlight default link ctxlsHash Identifier
highlight default link ctxlsBreakpoint DiagnosticInfo
highlight default link ctxlsReused DiagnosticOk
highlight default link ctxlsReusedGutter ctxlsReused
highlight default link ctxlsStatic ctxlsReused
highlight default link ctxlsLost DiagnosticWarn
highlight default link ctxlsLostGutter ctxlsLost
highlight default link ctxlsVolatile ctxlsLost
highlight default link ctxlsCut ctxlsLost
highlight default link ctxlsChanged ctxlsLost
highlight default link ctxlsSlow DiagnosticHint
highlight default link ctxlsHole Special
