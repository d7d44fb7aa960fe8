package code

func (b *builder) offerFixes(use) {}
