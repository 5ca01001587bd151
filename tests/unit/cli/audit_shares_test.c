/* Each way that a red packet's money can go wrong, in a journal whose checksums are right. */
#include "audit_story.h"

static void open_packet(enum packet_split split)
{
    story.sale = 2;
    story.heading.name = SLICE("gift");
    story.items[0] = (struct item){.id = PACKET_ITEM, .stock = 2};
    story.definition.item_count = 1;
    story.definition.limit_per_buyer = 1;
    story.definition.packet = (struct packet_terms){100, split, .expire_seconds = 60};
    story_define();
    story_tell(FACT_OPENED);
}

static void win(const char *buyer, int64_t amount)
{
    story.items[0].price = amount;
    struct order order = story_draft(buyer, "share", 1);
    order.status = ORDER_WON;
    story_write((struct fact){.type = FACT_ORDER_WON, .order = order});
}

static void close_packet(int64_t won)
{
    story_write((struct fact){.type = FACT_CLOSED, .payout = {.amount = 100, .won = won}});
}

TEST(a_sound_packet)
{
    open_packet(SPLIT_RANDOM);
    win("a", 99);
    win("b", 1);
    close_packet(100);
    assert_holds(story_audit(AUDIT_JSON, true),
                 "\"won\":{\"orders\":2,\"units\":2,\"total\":\"1.00\"}");
}

TEST(leaving_nothing_for_the_next_share)
{
    open_packet(SPLIT_RANDOM);
    win("a", 100);
    assert_fault("wins more than the red packet can spare");
}

TEST(keeping_some_back)
{
    open_packet(SPLIT_RANDOM);
    win("a", 60);
    win("b", 39);
    assert_fault("leaves some of the amount over");
}

TEST(an_unequal_share)
{
    open_packet(SPLIT_EQUAL);
    win("a", 49);
    assert_fault("is not an equal share");
}

TEST(returning_the_wrong_amount)
{
    open_packet(SPLIT_RANDOM);
    win("a", 60);
    close_packet(59);
    assert_fault("misstates what is to be returned");
}

TEST(returning_it_twice)
{
    open_packet(SPLIT_RANDOM);
    close_packet(0);
    close_packet(0);
    assert_fault("changes after saying what is left");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORY(a_sound_packet),
        STORY(leaving_nothing_for_the_next_share),
        STORY(keeping_some_back),
        STORY(an_unequal_share),
        STORY(returning_the_wrong_amount),
        STORY(returning_it_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
