#include "flatten.h"

#include <stdlib.h>

Change change_between(const TSTree *edited, const TSTree *tree, TSInputEdit edit) {
  Change change = {edit.start_byte, edit.new_end_byte, (int32_t)(edit.new_end_byte - edit.old_end_byte)};
  uint32_t count;
  TSRange *ranges = ts_tree_get_changed_ranges(edited, tree, &count);
  if (count > 0 && ranges[0].start_byte < change.start) {
    change.start = ranges[0].start_byte;
  }
  if (count > 0 && ranges[count - 1].end_byte > change.end) {
    change.end = ranges[count - 1].end_byte;
  }
  free(ranges);
  return change;
}

// reuse gives out[at] the descendants that it had in the old tree, if it lies
// outside the change. *seen is how far the search of the old nodes has come.
static bool reuse(FlatNode *out, uint32_t at, uint32_t room, const FlatNode *old, uint32_t old_count,
                  uint32_t *seen, Change change) {
  const FlatNode node = out[at];
  if (node.end >= change.start && node.start <= change.end) {
    return false;
  }
  const uint32_t shift = node.start > change.end ? (uint32_t)change.shift : 0;
  while (*seen < old_count && old[*seen].start < node.start - shift) {
    ++*seen;
  }
  for (uint32_t i = *seen; i < old_count && old[i].start == node.start - shift; i++) {
    if (old[i].end != node.end - shift || old[i].symbol != node.symbol || old[i].after - i > room) {
      continue;
    }
    for (uint32_t j = i; j < old[i].after; j++) {
      out[at + j - i] = (FlatNode){old[j].start + shift, old[j].end + shift, old[j].after - i + at, old[j].symbol, old[j].field};
    }
    out[at].field = node.field;
    *seen = old[i].after;
    return true;
  }
  return false;
}

uint32_t flatten(TSNode root, const uint8_t *roles, uint16_t symbols, FlatNode *out,
                 const FlatNode *old, uint32_t old_count, Change change) {
  const bool broken = ts_node_has_error(root);
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t count = 1;
  uint32_t parent = 0;
  uint32_t seen = 1;
  for (;;) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    uint16_t symbol = ts_node_symbol(node);
    if (symbol >= symbols) {
      symbol = symbols;
    } else if (broken && ts_node_is_missing(node)) {
      symbol = symbols + 1;
    }
    const uint8_t role = roles[symbol];
    if (role != FLAT_DROP) {
      FlatNode *flat = &out[count++];
      *flat = (FlatNode){ts_node_start_byte(node), ts_node_end_byte(node), count, symbol, 0};
      if (role == FLAT_NAMED) {
        flat->field = ts_tree_cursor_current_field_id(&cursor);
        if (old_count > 0 && !ts_node_has_error(node) &&
            reuse(out, count - 1, ts_node_descendant_count(node), old, old_count, &seen, change)) {
          count = flat->after;
        } else if (ts_tree_cursor_goto_first_child(&cursor)) {
          flat->after = parent; // the open nodes form a stack through this field
          parent = count - 1;
          continue;
        }
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) {
        ts_tree_cursor_delete(&cursor);
        return count;
      }
      FlatNode *closed = &out[parent];
      parent = closed->after;
      closed->after = count;
    }
  }
}
