/* What a key, a touch or a crawlctl verb asks for. */
#pragma once

enum action {
    ACTION_NONE,
    ACTION_SKIP_INTRO,
    ACTION_INTRO,
    ACTION_NEXT,
    ACTION_PREVIOUS,
    ACTION_PAUSE,
    ACTION_RESUME,
    ACTION_TOGGLE_PAUSE,
    ACTION_QUIT,
};
