#include "load/keys.h"

/* Two messages are taken for the same if a clue about them is. NULL is no clue. */
typedef char *clue_of(const struct message *message);

struct pairing {
    struct bundle *bundle;
    const struct bundle *previous;
    const struct message **olds; /* for each new message, or NULL */
    bool *taken;                 /* for each old message */
};

static char *by_content(const struct message *message)
{
    return g_strdup_printf("%" G_GINT64_MODIFIER "x %s", message->content, message->identity);
}

static char *by_identity(const struct message *message)
{
    return *message->identity ? g_strdup(message->identity) : NULL;
}

static char *by_label(const struct message *message)
{
    return *message->identity ? NULL : g_strdup(message->label);
}

static void pair(struct pairing *pairing, size_t index, const struct message *old)
{
    pairing->olds[index] = old;
    pairing->taken[old - pairing->previous->messages] = true;
}

static void pair_by(struct pairing *pairing, clue_of *clue)
{
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (size_t i = 0; i < pairing->previous->message_count; i++) {
        struct message *old = &pairing->previous->messages[i];
        g_autofree char *text = pairing->taken[i] ? NULL : clue(old);
        if (!text)
            continue;
        if (!g_hash_table_contains(waiting, text))
            g_hash_table_insert(waiting, g_strdup(text), g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(waiting, text), old);
    }
    for (size_t i = 0; i < pairing->bundle->message_count; i++) {
        g_autofree char *text = pairing->olds[i] ? NULL : clue(&pairing->bundle->messages[i]);
        GQueue *queue = text ? g_hash_table_lookup(waiting, text) : NULL;
        if (queue && !g_queue_is_empty(queue))
            pair(pairing, i, g_queue_pop_head(queue));
    }
}

/* A nameless message that stands where a nameless one has gone is that one, reworded. */
static void pair_by_place(struct pairing *pairing)
{
    const struct bundle *previous = pairing->previous;
    size_t next = 0;
    for (size_t i = 0; i < pairing->bundle->message_count; i++) {
        if (!pairing->olds[i] && next < previous->message_count && !pairing->taken[next] &&
            !*pairing->bundle->messages[i].identity && !*previous->messages[next].identity)
            pair(pairing, i, &previous->messages[next]);
        if (pairing->olds[i])
            next = pairing->olds[i] - previous->messages + 1;
    }
}

void keys_assign(struct bundle *bundle, const struct bundle *previous)
{
    static const struct bundle nothing;
    previous = previous ? previous : &nothing;
    g_autofree const struct message **olds = g_new0(const struct message *, bundle->message_count);
    g_autofree bool *taken = g_new0(bool, previous->message_count);
    struct pairing pairing = {bundle, previous, olds, taken};
    pair_by(&pairing, by_content);
    pair_by(&pairing, by_identity);
    pair_by(&pairing, by_label);
    pair_by_place(&pairing);

    /* New messages are numbered on from the old ones. */
    uint64_t last = 0;
    for (size_t i = 0; i < previous->message_count; i++)
        last = MAX(last, previous->messages[i].key);
    for (size_t i = 0; i < bundle->message_count; i++)
        bundle->messages[i].key = olds[i] ? olds[i]->key : ++last;
}
