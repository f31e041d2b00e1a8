#include "engine/model/reasoning.h"

#include <ctype.h>

static const char open_tag[] = "<think>";
static const char close_tag[] = "</think>";

static void look_for_opening(reasoning_filter *filter, char byte, oa_buf *out)
{
    oa_buf_putc(&filter->held, byte);
    if (byte == open_tag[filter->matched])
        filter->matched++;
    else if (filter->matched > 0 || !isspace((unsigned char)byte))
        reasoning_filter_finish(filter, out);

    if (filter->matched == strlen(open_tag)) {
        filter->state = REASONING_INSIDE;
        filter->matched = 0;
    }
}

static void look_for_closing(reasoning_filter *filter, char byte)
{
    if (byte == close_tag[filter->matched])
        filter->matched++;
    else
        filter->matched = byte == close_tag[0];
    if (filter->matched == strlen(close_tag))
        filter->state = REASONING_JUST_ENDED;
}

void reasoning_filter_feed(reasoning_filter *filter, oa_str piece, oa_buf *out)
{
    size_t i = 0;
    while (i < piece.len && filter->state != REASONING_OVER) {
        if (filter->state == REASONING_UNDECIDED)
            look_for_opening(filter, piece.ptr[i++], out);
        else if (filter->state == REASONING_INSIDE)
            look_for_closing(filter, piece.ptr[i++]);
        else if (isspace((unsigned char)piece.ptr[i]))
            i++;
        else
            filter->state = REASONING_OVER;
    }
    oa_buf_add(out, oa_str_slice(piece, i, piece.len));
}

void reasoning_filter_finish(reasoning_filter *filter, oa_buf *out)
{
    if (filter->state == REASONING_UNDECIDED)
        oa_buf_add(out, oa_buf_str(&filter->held));
    filter->state = REASONING_OVER;
}
