# What the page calls. It is plain C++, so that it can be linted like the rest.
sametick_library(web_glue
  SOURCES exports.cpp page_session.cpp page_state.cpp picture.cpp
  PRIVATE sametick_controls sametick_json sametick_transport)
