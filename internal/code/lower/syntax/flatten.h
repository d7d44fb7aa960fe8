#ifndef CTXLS_FLATTEN_H
#define CTXLS_FLATTEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The part of tree-sitter's api.h that is used here. cgo cannot include a header
// of another module; go-tree-sitter supplies the code at link time.
typedef struct TSLanguage TSLanguage;
typedef struct TSParser TSParser;
typedef struct TSTree TSTree;
typedef struct { uint32_t row, column; } TSPoint;
typedef struct { uint32_t context[4]; const void *id; const TSTree *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
typedef struct {
  uint32_t start_byte, old_end_byte, new_end_byte;
  TSPoint start_point, old_end_point, new_end_point;
} TSInputEdit;
typedef struct { TSPoint start_point, end_point; uint32_t start_byte, end_byte; } TSRange;

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
TSParser *ts_parser_new(void);
void ts_parser_delete(TSParser *);
void ts_parser_reset(TSParser *);
bool ts_parser_set_language(TSParser *, const TSLanguage *);
void ts_parser_set_timeout_micros(TSParser *, uint64_t);
TSTree *ts_parser_parse_string(TSParser *, const TSTree *, const char *, uint32_t);
void ts_tree_edit(TSTree *, const TSInputEdit *);
TSRange *ts_tree_get_changed_ranges(const TSTree *, const TSTree *, uint32_t *);
void ts_tree_delete(TSTree *);
TSNode ts_tree_root_node(const TSTree *);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint32_t ts_node_descendant_count(TSNode);
bool ts_node_has_error(TSNode);
bool ts_node_is_missing(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

// What becomes of a symbol's nodes.
enum { FLAT_DROP, FLAT_TOKEN, FLAT_NAMED };

// A node in preorder. Its descendants end just before the index after.
typedef struct {
  uint32_t start, end, after;
  uint16_t symbol, field;
} FlatNode;

// A Change is the stretch of the new text outside which the tree is as it was,
// and how far the text after it has moved.
typedef struct {
  uint32_t start, end;
  int32_t shift;
} Change;

Change change_between(const TSTree *edited, const TSTree *tree, TSInputEdit edit);

// flatten writes the tree to out from index 1, and returns the index after the
// last node. An error gets the symbol `symbols`, a missing node `symbols + 1`.
// What lies outside the change is copied from the old nodes, if there are any.
uint32_t flatten(TSNode root, const uint8_t *roles, uint16_t symbols, FlatNode *out,
                 const FlatNode *old, uint32_t old_count, Change change);

#endif
