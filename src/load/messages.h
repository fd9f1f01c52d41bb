/* The `messages` list to records. */
#pragma once

#include "load/reading.h"

/* A floating array of MESSAGE_RECORD. What is wrong goes to the reading. */
GVariant *messages_read(struct reading *reading);
