package websocket_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

func pages(_ *nodehttp.Request, res *nodehttp.Response) { _ = res.SendString("a page") }

func greet(rt *nodeish.Runtime, url string) error {
	conn, err := websocket.NewClient(rt, websocket.ClientOptions{}).Dial(url, nil).Await()
	if err != nil {
		return err
	}
	defer conn.Close(websocket.CloseNormal, "")
	if err := conn.Send(websocket.Text("hello")); err != nil {
		return err
	}
	answer, err := conn.Receive().Await()
	fmt.Printf("%s\n", answer.Data)
	return err
}

// visit has web listen, greets it at target, and closes it.
func visit(rt *nodeish.Runtime, web *nodehttp.Server, target string) {
	nodeish.Spawn(rt, func() error {
		defer web.Close()
		if _, err := web.Listen("127.0.0.1:0").Await(); err != nil {
			return err
		}
		if err := greet(rt, "ws://"+web.Addr().String()+target); err != nil {
			fmt.Println(err)
		}
		return nil
	})
}

func Example() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		web := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, pages)
		sockets := websocket.NewServer(rt, websocket.ServerOptions{})
		sockets.Mount(web, "/live", func(conn *websocket.Conn, _ *nodehttp.Request) {
			conn.OnMessage(func(m websocket.Message) {
				_ = websocket.Broadcast(sockets.Conns(), m) // text that has been received is valid
			})
		})
		visit(rt, web, "/live")
	})
	fmt.Println(err)
	// Output:
	// hello
	// <nil>
}

func awaitEcho(conn *websocket.Conn, _ *nodehttp.Request) error {
	for {
		m, err := conn.Receive().Await()
		if err == nil {
			err = conn.Send(m)
		}
		if err == nil && conn.NeedsDrain() {
			_, err = conn.Flush().Await()
		}
		if err != nil {
			return err
		}
	}
}

func ExampleAsync() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		web := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, pages)
		websocket.NewServer(rt, websocket.ServerOptions{}).Mount(web, "/echo", websocket.Async(awaitEcho))
		visit(rt, web, "/echo")
	})
	fmt.Println(err)
	// Output:
	// hello
	// <nil>
}

func ExampleBroadcast() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		web := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, pages)
		room := map[*websocket.Conn]bool{}
		websocket.NewServer(rt, websocket.ServerOptions{}).Mount(web, "/room", func(conn *websocket.Conn, _ *nodehttp.Request) {
			room[conn] = true
			conn.OnClose(func(*websocket.CloseError) { delete(room, conn) })
			_ = websocket.Broadcast(maps.Keys(room), websocket.Text(fmt.Sprint(len(room), " here")))
		})
		visit(rt, web, "/room")
	})
	fmt.Println(err)
	// Output:
	// 1 here
	// <nil>
}

func ExampleServer_Upgrade() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		web := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, pages)
		sockets := websocket.NewServer(rt, websocket.ServerOptions{})
		web.OnClosing(sockets.Close)
		web.OnUpgrade(func(req *nodehttp.Request, socket *nodenet.Socket) {
			if !signedIn(req) {
				_ = req.Decline(unauthorized)
			} else if conn, err := sockets.Upgrade(req, socket, nil); err == nil {
				_ = conn.Send(websocket.Text("welcome"))
			}
		})
		visit(rt, web, "/")
	})
	fmt.Println(err)
	// Output:
	// websocket: handshake: the server did not switch protocols (status 401)
	// <nil>
}

func signedIn(req *nodehttp.Request) bool { return req.Header().Get("Cookie") == "user=demo" }

func unauthorized(_ *nodehttp.Request, res *nodehttp.Response) {
	_ = res.SetStatus(http.StatusUnauthorized)
	_ = res.Send(nil)
}
