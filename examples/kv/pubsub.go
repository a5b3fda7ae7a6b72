package main

import "log"

// mostUnsent is how many bytes a subscriber may be behind, which is Redis's default too.
const mostUnsent = 32 << 20

// publish waits for nobody, so that one slow subscriber cannot hold the others up.
func (c *client) publish(args [][]byte) {
	var reached int64
	for subscriber := range c.db.channels[string(args[0])] {
		if subscriber.socket.WritableLength() > mostUnsent {
			log.Printf("dropped the subscriber at %s: it is more than %d MiB behind", subscriber.socket.RemoteAddr(), mostUnsent>>20)
			subscriber.socket.Reset()
		}
		if subscriber.socket.Destroyed() { // its Close is still to come
			continue
		}
		subscriber.socket.WriteString("*3\r\n$7\r\nmessage\r\n")
		subscriber.writeBulk(args[0])
		subscriber.writeBulk(args[1])
		reached++
	}
	c.writeNumber(':', reached)
}

func (c *client) subscribe(channels [][]byte) {
	for _, channel := range channels {
		c.join(string(channel))
		c.confirm("subscribe", channel)
	}
}

func (c *client) unsubscribe(channels [][]byte) {
	if len(channels) == 0 {
		for channel := range c.channels {
			channels = append(channels, []byte(channel))
		}
	}
	if len(channels) == 0 {
		c.socket.WriteString("*3\r\n$11\r\nunsubscribe\r\n" + replyNull + ":0\r\n")
	}
	for _, channel := range channels {
		c.leave(string(channel))
		c.confirm("unsubscribe", channel)
	}
}

func (c *client) confirm(what string, channel []byte) {
	c.writeNumber('*', 3)
	c.writeBulk([]byte(what))
	c.writeBulk(channel)
	c.writeNumber(':', int64(len(c.channels)))
}

func (c *client) join(channel string) {
	if c.channels == nil {
		c.channels = map[string]struct{}{}
	}
	if c.db.channels[channel] == nil {
		c.db.channels[channel] = map[*client]struct{}{}
	}
	c.channels[channel] = struct{}{}
	c.db.channels[channel][c] = struct{}{}
}

func (c *client) leave(channel string) {
	if delete(c.channels, channel); len(c.channels) == 0 {
		c.channels = nil
	}
	if delete(c.db.channels[channel], c); len(c.db.channels[channel]) == 0 {
		delete(c.db.channels, channel)
	}
}

func (c *client) leaveAll() {
	for channel := range c.channels {
		c.leave(channel)
	}
}
