package prose

import "strings"

const (
	chineseVerbs = `(?:读取|阅读|通读|读完|读入|读)`
	chineseKinds = `(?:(?:整个|每个|每一个|所有|全部|相关|目标|源代码|源码|源|代码)的?)*`
)

var (
	chineseReadsWhole = pattern(`(?:(?:完整|全文|全量|从头到尾)地?` + chineseVerbs + `|通读|读完)(?:一遍)?` + chineseKinds + `文件(?:的?(?:全部|完整|所有)?内容)?|` +
		chineseVerbs + `(?:整个|完整的?)` + chineseKinds + `文件(?:的?(?:全部|完整)?内容)?|` +
		chineseVerbs + chineseKinds + `文件的?(?:全部内容|完整内容|所有内容|全文)`)
	chineseNegates   = pattern(`不|禁止|严禁|避免|勿|别|无需|无须|而非|错误|会|❌`)
	chineseLimits    = pattern(`只有|仅|如果|若|除非|小文件|较小|很小|小于|少于|以内|必要时|需要时|才|浪费|导致|文件夹|文件名`)
	chineseIsGeneral = pattern(`必须|务必|总是|始终|一律|永远|每次|每个|所有|任何|(?:修改|编辑|改动|更改).{0,8}前`)
)

func chineseOrder(s string, sentence Range) (Order, bool) {
	words := s[sentence.Start:sentence.End]
	if !strings.Contains(words, "文件") {
		return Order{}, false
	}
	at := chineseReadsWhole().FindStringIndex(words)
	if at == nil {
		return Order{}, false
	}
	// A negation reaches only to the end of its own clause.
	clause := words[max(strings.LastIndexAny(words[:at[0]], "，；,;"), 0):at[0]]
	if chineseNegates().MatchString(clause) || chineseLimits().MatchString(words) || !chineseIsGeneral().MatchString(words) || namesFileBefore(s, sentence) {
		return Order{}, false
	}
	start := sentence.Start + at[0]
	return Order{
		Range:   Range{start, sentence.Start + at[1]},
		Rewrite: Range{start, sentence.End},
		Bounded: "搜索定位，再只读取需要的行（每次约 200 行）",
	}, true
}
