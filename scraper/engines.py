"""The engines that are recognised, in the order in which they are tried."""

import re

from scraper.profile import Profile

MYBBRU = Profile(
    name="mybbru",
    marker="#pun-viewtopic div.topic div.post[data-posted], #pun-viewtopic.punbb[data-topic-id]",
    post="div.topic div.post[id]",
    id_pattern=r"p(\d+)",
    author="li.pa-author a || li.pa-author@text || li.pa-author > :not(.acchide)",
    user="@data-user-id",
    guest_id="1",
    time="@data-posted || a.permalink",
    shown_time="a.permalink",
    link="a.permalink@href",
    body="div.post-content",
    edited=".lastedit",
    quote=".quote-box:not(.spoiler-box):not(.hide-box)",
    signature=".post-sig",
    ignore=".code-box, .spoiler-box > div:first-child, .hide-box > cite",
    spoiler=".spoiler-box, .hide-box",
    litter=re.compile(r"(?s)\[(nick|status|icon|sign|lz|info|fld\d)\].{0,2000}?\[/\1\]"),  # the masks add-on
    pager="div.pagelink",
    current_page="strong",
    next_page="div.pagelink a.next",
    total="div.topic > h2",
    total_pattern=r"\d\D+\d+\s+(?:из|of)\s+(\d[\d\s]*)",
    topic="#pun-viewtopic@data-topic-id",
)

PHPBB = Profile(
    name="phpbb3",
    marker="div.post[id^=p] .postbody p.author",
    post="div.post[id^=p]:not(.deleted)",
    removed="div.post.deleted",
    p_is_post=True,
    id_pattern=r"p(\d+)",
    author="p.author .username, p.author .username-coloured || p.author strong"
    " || .postprofile .username, .postprofile .username-coloured",
    user="p.author a[href*=viewprofile]@href",
    user_pattern=r"[?&]u=(\d+)",
    time="p.author time@datetime || p.author@text || p.author",
    link='p.author a[href*="#p"]@href',
    link_format="viewtopic.php?p={id}#p{id}",
    body=".postbody div.content",
    edited="div.notice",
    edit_words=r"(?i)редакт|edit",
    signature="div.signature",
    ignore=".codebox, .inline-attachment, .spoiltitle, .spoiler-header, .spoilbtn, .sp-head, .spoiler_title",
    spoiler=".spoilwrapper, .spoiler, .sp-wrap, details",
    pager=".action-bar .pagination, .topic-actions .pagination",
    current_page="li.active, span > strong",
    next_page=".pagination a[rel=next], .display-options a.right-box",
    total=".action-bar .pagination, .topic-actions .pagination",
    total_pattern=r"(?i)(\d+)\s+(?:posts?|сообщени[еяй])\b|Сообщений:\s*(\d+)",
    markup="phpbb",
)

# phpBB's table-based style, and the themes that descend from it.
SUBSILVER = Profile(
    name="subsilver2",
    marker="table.tablebg .postauthor",
    post="table.tablebg:has(.postauthor)",
    id="a[name^=p]@name",
    id_pattern=r"p(\d+)",
    p_is_post=True,
    author=".postauthor",
    user="a[href*=viewprofile]@href",
    user_pattern=PHPBB.user_pattern,
    time="td.gensmall > div:last-child",
    link_format=PHPBB.link_format,
    body="div.postbody",
    edited=".postbody ~ .gensmall",
    edit_words=PHPBB.edit_words,
    quote=".quotetitle, .quotecontent",
    ignore=f".codetitle, .codecontent, {PHPBB.ignore}",
    spoiler=PHPBB.spoiler,
    pager="td.gensmall:has(a[onclick^=jumpto])",
    current_page="strong",
    total="td.nav + td.gensmall",
    total_pattern=PHPBB.total_pattern,
    markup="phpbb",
)

XENFORO2 = Profile(
    name="xenforo2",
    marker="article.message[data-author][data-content^=post-]",
    post="article.message[data-content^=post-]:not(.message--deleted)",
    id="@data-content",
    author="@data-author",
    user=".message-name [data-user-id]@data-user-id",
    guest_id="0",
    time=".message-attribution time@datetime || time[itemprop=datePublished]@datetime || header time@datetime",
    link=".message-attribution a[href*=post-]@href || .message-attribution-main a@href",
    body=".message-body .bbWrapper",
    edited=".message-lastEdit",
    quote=".bbCodeBlock--quote, blockquote",
    signature=".message-signature",
    ignore=".bbCodeBlock--code, .bbCodeBlock--unfurl, .bbCodeInline, .bbMediaWrapper",
    spoiler=".bbCodeSpoiler, .bbCodeInlineSpoiler, .bbCodeBlock--spoiler, .bbCodeBlock--hide",
    pager=".pageNav",
    current_page=".pageNav-page--current",
    next_page="link[rel=next], a.pageNav-jump--next",
)

XENFORO1 = Profile(
    name="xenforo1",
    marker="li.message[id^=post-][data-author]",
    post="li.message[id^=post-]:not(.deleted)",
    author="@data-author",
    user=".messageUserInfo a.username@href",
    user_pattern=r"[./](\d+)/?$",
    time=".datePermalink .DateTime || .DateTime",
    link="a.datePermalink@href || a.hashPermalink@href",
    body="blockquote.messageText",
    edited=".editDate",
    quote=".bbCodeQuote",
    signature=".signature",
    ignore=".bbCodeCode, .bbCodePHP, .bbCodeHtml, .messageTextEndMarker",
    spoiler=".bbCodeSpoilerContainer, .bbCodeSpoilerText",
    pager=".PageNav",
    current_page=".currentPage",
    midnight=re.compile(r"serverTimeInfo:\s*\{[^}]{0,80}today:\s*(\d{9,10})"),
    next_page="link[rel=next]",
)

_VBULLETIN_USER = r"(?:[?&]u=|member\.php[?/]|members/)(\d+)"
_VBULLETIN_TOTAL = r"\d\D+\d[\d\s,.]*\s(?:of|из)\s+(\d[\d\s,.]*)"

VBULLETIN4 = Profile(
    name="vbulletin4",
    marker="li[id^=post_] [id^=post_message_]",
    post="li[id^=post_]:not(.postbitdeleted)",
    id_pattern=r"post_(\d+)",
    author=".username_container .username || .username",
    user="a.username@href",
    user_pattern=_VBULLETIN_USER,
    time=".postdate .date || .postdate",
    link="a.postcounter@href",
    p_is_post=True,
    body="[id^=post_message_]",
    edited=".lastedited",
    quote=".bbcode_quote, .bbcode_container",
    signature=".signature",
    ignore=".bbcode_code, .spoiler-head, .spoiler_title",
    spoiler=".spoiler, .spoiler-wrap, .bbcode_spoiler",
    pager=".pagination_top .pagination, .pagination_bottom .pagination",
    current_page="span.selected",
    next_page=".pagination a[rel=next]",
    total="#postpagestats_above, #postpagestats",
    total_pattern=_VBULLETIN_TOTAL,
    clock="#footer_time .time",
    dashed_order="mdy",
)

VBULLETIN3 = Profile(
    name="vbulletin3",
    marker="[id^=post_message_]",
    post="table[id^=post], div[id^=post]",
    id_pattern=r"post(\d+)",
    author="a.bigusername || .bigusername || div[id^=postmenu_]@text",
    user="a.bigusername@href",
    user_pattern=_VBULLETIN_USER,
    time=":has(> a[name^=post])",
    link='a[href*="#post"]@href',
    link_format="showthread.php?p={id}#post{id}",
    p_is_post=True,
    body="[id^=post_message_]",
    edited="div.smallfont > em",
    edit_words=r"(?i)last edited|редактировал",
    # A quote or a code block is a bare table in a wrapper that also holds its caption.
    quote="[id^=post_message_] div:has(> div.smallfont):has(> table, > pre, > div.alt2):not(:has(> div > input)),"
    " td.alt2, div.quote, .bbcode_quote, blockquote[class*=quote]",
    ignore=".spoiler-head, .spoiler_title, div.smallfont:has(input)",
    spoiler=".spoiler, .spoiler-wrap",
    pager=".pagenav",
    current_page="td.alt2 strong",
    next_page=".pagenav a[rel=next]",
    total=".pagenav td.alt2 span[title]@title",
    total_pattern=_VBULLETIN_TOTAL,
    dashed_order="mdy",
)

SMF = Profile(
    name="smf2",
    marker="#forumposts .inner[id^=msg_], .post_wrapper .inner[id^=msg_]",
    post="#forumposts .windowbg, #forumposts .windowbg2, #forumposts .approvebg, div:has(> .post_wrapper)",
    id="div.inner[id^=msg_]@id",
    author=".poster h4 a[href*=profile] || .poster h4",
    user=".poster h4 a[href*=profile]@href",
    user_pattern=r"[;&]u=(\d+)",
    time=".postinfo a.smalltext || .keyinfo div.smalltext || .keyinfo a.smalltext",
    link=".postinfo a.smalltext@href || .keyinfo h5 a@href",
    body="div.inner[id^=msg_]",
    edited=".modified",
    quote="blockquote, .quoteheader, .quotefooter",
    signature=".signature",
    ignore=".codeheader, .bbc_strike, .sp-head, .spoiler_head, .spoilerheader, summary",
    spoiler=".sp-wrap, .spoiler, .spoilerbody, .bbc_spoiler, details",
    pager=".pagelinks",
    current_page=".current_page, strong",
    next_page="a.nav_page:has(.next_page)",
    clock="#upper_section time, #inner_wrap time",
)

INVISION = Profile(
    name="invision",
    marker="article[id^=elComment_]",
    post="article[id^=elComment_]",
    author=".cAuthorPane_author a, .ipsEntry__username a || .cAuthorPane_author || .ipsEntry__username@text"
    " || .ipsEntry__username > :first-child",
    user=".cAuthorPane_author a, .ipsEntry__username a@href",
    user_pattern=r"profile/(\d+)",
    time=".ipsComment_meta time, .ipsEntry__date time, .ipsEntry__header time@datetime || time@datetime",
    link='a[href*="do=findComment"]@href || a[href*="#findComment"]@href',
    link_format="?do=findComment&comment={id}",
    body="[data-role=commentContent]",
    edited="[data-excludequote]",
    quote=".ipsQuote, blockquote",
    signature="[data-role=memberSignature]",
    ignore=".ipsCode, .ipsSpoiler_header, .ipsRichTextBox__title, summary",
    spoiler=".ipsSpoiler, details",
    pager=".ipsPagination",
    current_page=".ipsPagination_active, .ipsPagination__active",
    next_page="link[rel=next]",
    footer="#ipsLayout_footer",
    markup="html",
)

IPBOARD3 = Profile(
    name="ipboard3",
    marker="div.post_block[id^=post_id_]",
    post="div.post_block[id^=post_id_]",
    author=".author [itemprop=name] || .author a || .author || h3.guest@text",
    user=".author a@hovercard-id",
    time="abbr.published@title",
    shown_time="abbr.published",
    link="a[rel=bookmark]@href",
    body="div.post.entry-content",
    edited="p.edit",
    quote=".ipsBlockquote, blockquote, p.citation, div.blockquote",
    signature=".signature",
    ignore=".prettyprint, .spoiler_title, .bbc_strike",
    spoiler=".bbc_spoiler",
    pager=".topic_controls .pagination",
    current_page="li.active",
    next_page="link[rel=next], .pagination a[rel=next]",
)

MYBB = Profile(
    name="mybb",
    marker=".post_body[id^=pid_]",
    post="div.post[id^=post_]:not(.deleted_post_hidden)",
    id_pattern=r"post_(\d+)",
    author=".author_information .largetext || .post_author .largetext",
    user=".largetext a@href",
    user_pattern=r"(?:uid=|user-)(\d+)",
    time=".post_date",
    link='.post_head a[href*="#pid"]@href',
    link_format="showthread.php?pid={id}#pid{id}",
    body=".post_body",
    edited=".post_edit",
    quote=".mycode_quote, blockquote",
    signature=".signature",
    ignore=".codeblock, .mycode_s, .spoiler_header, .spoiler_title",
    spoiler=".spoiler_wrap, .spoiler_body, .spoiler",
    pager="div.pagination:not(.pagination_breadcrumb)",  # that one pages the list of threads
    current_page=".pagination_current",
    next_page="div.pagination:not(.pagination_breadcrumb) a.pagination_next",
    clock="#current_time",
    dashed_order="mdy",
)

FLUXBB = Profile(
    name="fluxbb",
    marker="div.blockpost[id^=p] .postmsg",
    post="div.blockpost[id^=p]",
    id_pattern=r"p(\d+)",
    author=".postleft dt",
    user=".postleft dt a@href",
    user_pattern=r"[?&]id=(\d+)",
    time="h2 a",
    link_format="viewtopic.php?pid={id}#p{id}",
    body="div.postmsg:not(.postsignature)",
    edited="p.postedit",
    quote="div.quotebox:not(.spoiler):not(:has(> div[onclick]))",
    signature=".postsignature",
    ignore=".codebox, .bbs, .quotebox > div[onclick], summary",
    spoiler=".spoiler, details, div.quotebox:has(> div[onclick])",
    pager="p.pagelink",
    current_page="strong",
    next_page="link[rel=next], .pagelink a[rel=next]",
)

_KNOWN = MYBBRU, XENFORO2, XENFORO1, INVISION, IPBOARD3, MYBB, VBULLETIN4, VBULLETIN3, SMF, FLUXBB, PHPBB, SUBSILVER
ENGINES = {profile.name: profile for profile in _KNOWN}

# Where engines put the message of a page that has no posts.
WALLS = (
    "#pun-message .info, #pun-message, #message p, #msg .inbox p, #fatal_error .padding, .noticebox, .standard_error,"
    " .errorOverlay, html[data-template=error] .blockMessage, html[data-template=login] .blockMessage, #elErrorMessage,"
    " .ipsType_pagetitle ~ .ipsBox .ipsType_sectiontitle"
)
