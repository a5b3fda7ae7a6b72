//go:build linux

// Nginx writes a configuration and becomes a single nginx worker.
//
//	nginx SCRATCH ADDR proxy BACKEND
//	nginx SCRATCH ADDR static DIR
package main

import (
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

const common = `
daemon off;
master_process off;
pid nginx.pid;
events { worker_connections 4096; }
http {
	access_log off;
	keepalive_requests 1000000000;
	client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
	%s
}`

var roles = map[string]string{
	"static": `sendfile on; tcp_nopush on; server { listen %s; root %q; }`,
	"proxy": `
		upstream backend { server %[2]s; keepalive 256; keepalive_requests 1000000000; }
		server {
			listen %[1]s;
			location / {
				proxy_pass http://backend;
				proxy_http_version 1.1;
				proxy_set_header Connection "";
				proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
			}
		}`,
}

func main() {
	if len(os.Args) != 5 {
		log.Fatal("usage: nginx SCRATCH ADDR ROLE SUBJECT")
	}
	log.Fatal(run(os.Args[1], os.Args[2], os.Args[3], os.Args[4]))
}

func run(scratch, addr, role, subject string) error {
	config := filepath.Join(scratch, "nginx.conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, common, fmt.Sprintf(roles[role], addr, subject)), 0o644); err != nil {
		return err
	}
	program, err := exec.LookPath("nginx")
	if err != nil {
		return err
	}
	// nginx says nothing when it is ready, so it inherits a socket that is.
	listener, err := net.Listen("tcp4", addr)
	if err != nil {
		return err
	}
	file, err := listener.(*net.TCPListener).File()
	if err != nil {
		return err
	}
	inherited, err := syscall.Dup(int(file.Fd())) // which stays open across exec
	if err == nil {
		err = syscall.SetNonblock(inherited, true)
	}
	if err != nil {
		return err
	}
	fmt.Println("listening on", addr)
	return syscall.Exec(program, []string{"nginx", "-p", scratch, "-c", config, "-e", "nginx.log"}, []string{fmt.Sprintf("NGINX=%d;", inherited)})
}
