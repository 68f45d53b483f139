#include "ui/driver.h"

static void
test_open (TestEditor *editor, gconstpointer data)
{
  test_click (test_find_label (editor->window, "Open a Pipeline"));
  TEST_WAIT_UNTIL (test_find_other_window (editor->window));
  test_focus (test_find_other_window (editor->window));
  test_xdotool ("key ctrl+l");
  test_xdotool ("type %s/flatten.millrace", editor->folder);

  /* The chooser heeds Enter only once it has looked at the folder. */
  while (test_find_other_window (editor->window))
    test_xdotool ("key Return sleep 0.2");
  TEST_WAIT_UNTIL (test_find_label (editor->window, "flatten.millrace"));
  g_assert_cmpuint (mr_canvas_get_scene (editor->window->canvas)->n_nodes, ==, 3);
}

int
main (int argc, char **argv)
{
  test_editor_init (&argc, &argv);
  test_editor_add ("/chooser/open", test_open);
  return g_test_run ();
}
