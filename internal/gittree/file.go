package gittree

import (
	"bytes"
	"io/fs"
	"path"
	"time"
)

// A node is a file, link or folder of a tree.
type node struct {
	name string
	mode fs.FileMode
	size int64
	id   string
}

func (n *node) Name() string       { return n.name }
func (n *node) Size() int64        { return n.size }
func (n *node) Mode() fs.FileMode  { return n.mode }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) IsDir() bool        { return n.mode.IsDir() }
func (n *node) Sys() any           { return nil }

// A file is content in memory.
type file struct {
	*bytes.Reader
	name string
}

func newFile(name string, content []byte) *file { return &file{bytes.NewReader(content), name} }

func (f *file) Stat() (fs.FileInfo, error) {
	return &node{name: path.Base(f.name), size: f.Size()}, nil
}
func (f *file) Close() error { return nil }
