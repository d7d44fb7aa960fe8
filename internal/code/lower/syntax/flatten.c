#include "flatten.h"

uint32_t flatten(TSNode root, const uint8_t *roles, uint16_t symbols, FlatNode *out) {
  const bool broken = ts_node_has_error(root);
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t count = 1;
  uint32_t parent = 0;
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
        if (ts_tree_cursor_goto_first_child(&cursor)) {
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
