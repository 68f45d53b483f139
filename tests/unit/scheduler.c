#include "run/scheduler.h"

#define N_PIECES 300
#define NEVER G_MAXUINT64

typedef struct
{
  guint64 fail_from, cancel_at;
  GCancellable *cancellable;
  guint64 passed; /* the ordered step */
} Script;

static guint64
start (gpointer data, gsize piece_bytes)
{
  return N_PIECES;
}

/* Lets later pieces overtake earlier ones. */
static gboolean
dawdle (gpointer data, MrPiece *piece, GError **error)
{
  const Script *script = data;
  if (piece->index % 7 == 0)
    g_usleep (200);
  if (piece->index == script->cancel_at)
    g_cancellable_cancel (script->cancellable);
  return piece->index < script->fail_from || mr_fail (error, MR_ERROR_INPUT, "%u", (guint) piece->index);
}

static gboolean
count_in_order (gpointer data, MrPiece *piece, GError **error)
{
  g_assert_cmpuint (piece->index, ==, ((Script *) data)->passed++);
  g_assert_cmpint (piece->last, ==, piece->index == N_PIECES - 1);
  return TRUE;
}

static GError *
run_script (Script *script, guint threads)
{
  g_autoptr (MrPlan) plan = mr_plan_new (&(MrRunOptions){ threads });
  g_autoptr (GCancellable) cancellable = script->cancellable = g_cancellable_new ();
  MrNode node = { 0 }, *failed;
  MrStage *stage = mr_plan_add_stage (plan, start, NULL);
  mr_stage_add_step (stage, &node, MR_STEP_PARALLEL, dawdle, script);
  mr_stage_add_step (stage, &node, MR_STEP_ORDERED, count_in_order, script);
  _Atomic int progress = 0;
  GError *error = NULL;
  g_assert_cmpint (mr_schedule (plan, &progress, cancellable, &failed, &error), ==,
                   script->fail_from == NEVER && script->cancel_at == NEVER);
  return error;
}

static void
test_ordered_step_sees_every_piece (void)
{
  for (guint threads = 1; threads <= 8; threads *= 2)
    {
      Script script = { NEVER, NEVER };
      g_assert_null (run_script (&script, threads));
      g_assert_cmpuint (script.passed, ==, N_PIECES);
    }
}

static void
test_earliest_failure_is_reported (void)
{
  for (guint piece = 0; piece < 40; piece++)
    {
      Script script = { piece, NEVER };
      g_autoptr (GError) error = run_script (&script, 1 + piece % 8);
      g_assert_cmpuint (g_ascii_strtoull (error->message, NULL, 10), ==, piece);
      g_assert_cmpuint (script.passed, ==, piece);
    }
}

static void
test_cancelling_at_any_piece (void)
{
  for (guint piece = 0; piece < 40; piece++)
    {
      Script script = { NEVER, piece };
      g_autoptr (GError) error = run_script (&script, 1 + piece % 8);
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
      g_assert_cmpuint (script.passed, <=, piece);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/ordered-step-sees-every-piece", test_ordered_step_sees_every_piece);
  g_test_add_func ("/earliest-failure-is-reported", test_earliest_failure_is_reported);
  g_test_add_func ("/cancelling-at-any-piece", test_cancelling_at_any_piece);
  return g_test_run ();
}
