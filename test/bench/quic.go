package main

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"math/big"
	"net"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
)

// quic is quic-go's unreliable datagrams, with a reading goroutine per client.
// The library sizes its own socket buffers.
func init() { peers["quic"] = peer{listenQUIC, dialQUIC} }

// The datagrams never grow, so probing for a larger MTU would be wasted work.
var quicConfig = &quic.Config{EnableDatagrams: true, DisablePathMTUDiscovery: true}

const quicName = "bench"

// quicCertificate has a fixed key, so that both processes can make it.
var quicCertificate = sync.OnceValues(func() (tls.Certificate, error) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{
		Subject:      pkix.Name{CommonName: quicName},
		DNSNames:     []string{quicName},
		SerialNumber: big.NewInt(1),
		NotAfter:     time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return tls.Certificate{}, err
	}
	leaf, err := x509.ParseCertificate(der)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
})

type quicServer struct {
	audience[*quic.Conn]
	listener *quic.Listener
	w        workload
}

func listenQUIC(w workload) (server, string, error) {
	certificate, err := quicCertificate()
	if err != nil {
		return nil, "", err
	}
	secure := &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: []string{quicName}}
	listener, err := quic.ListenAddr(loopback, secure, quicConfig)
	if err != nil {
		return nil, "", err
	}
	return &quicServer{listener: listener, w: w}, listener.Addr().String(), nil
}

func (s *quicServer) serve(ctx context.Context) error {
	return s.broadcast(ctx, s.w, s.accept, (*quic.Conn).SendDatagram)
}

func (s *quicServer) accept() error {
	for {
		conn, err := s.listener.Accept(context.Background())
		if err != nil {
			return err
		}
		s.add(conn)
		go func() {
			for {
				input, err := conn.ReceiveDatagram(context.Background())
				if err != nil {
					return // the next send reports it
				}
				s.received(1, len(input))
			}
		}()
	}
}

func dialQUIC(ctx context.Context, w workload, addr string, _ int) (client, error) {
	certificate, err := quicCertificate()
	if err != nil {
		return nil, err
	}
	secure := &tls.Config{RootCAs: x509.NewCertPool(), ServerName: quicName, NextProtos: []string{quicName}}
	secure.RootCAs.AddCert(certificate.Leaf)
	remote, socket, err := clientSocket(addr)
	if err != nil {
		return nil, err
	}
	conn, err := quic.Dial(ctx, socket, remote, secure, quicConfig)
	if err != nil {
		return nil, err
	}
	input := make([]byte, w.In)
	return newReadingClient(
		func() error { return conn.SendDatagram(input) },
		func() error {
			_, err := conn.ReceiveDatagram(context.Background())
			return err
		},
	), nil
}

// clientSocket opens a socket on loopback to reach addr from. The libraries
// would open theirs on every interface.
func clientSocket(addr string) (*net.UDPAddr, *net.UDPConn, error) {
	remote, err := net.ResolveUDPAddr("udp", addr)
	if err != nil {
		return nil, nil, err
	}
	socket, err := net.ListenUDP("udp", &net.UDPAddr{IP: remote.IP})
	return remote, socket, err
}
