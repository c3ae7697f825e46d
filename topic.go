package fray

// Topic names one of the host's own kinds of message, from 0 to [MaxTopic].
type Topic uint8

// MaxTopic is the highest topic.
const MaxTopic Topic = 127

// MaxExtra is how many bytes of its own (aim, animation) a host can add to a
// character's pose.
const MaxExtra = 16
