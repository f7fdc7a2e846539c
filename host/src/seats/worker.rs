//! The player's side: what a child process does once it is confined. It loads one plugin and
//! answers the host until it is killed.
//!
//! Each stretch of the host's code that a fresh child enters costs it a page fault. So what every game calls is inlined
//! here, and what most need not is skipped.

use crate::seats::isolation;
use crate::seats::isolation::protocol::{Reply, Request, Response, decode_params, runs_on};
use crate::seats::tools::{TOOLS, Toolbox};
use crate::system::{self, Line};
use plugin_api::abi::{Answer, Ask, Handle, Loaded};
use std::path::Path;
use std::time::{Duration, Instant};

/// Plays a library.
pub fn serve(line: &mut dyn Line, library: &Path) -> ! {
    let mut worker = Worker {
        library,
        loaded: None,
        instances: Vec::with_capacity(1),
    };
    answer(line, |request, attached| worker.handle(request, attached))
}

/// Has `handle` answer each request and what is attached to it, with the tools at hand. It gives `None` for one that
/// makes no sense.
pub fn answer(
    line: &mut dyn Line,
    mut handle: impl FnMut(Request, &[u8]) -> Option<Response>,
) -> ! {
    let mut toolbox = Toolbox::default();
    toolbox.meter.computed_before = Some(Duration::ZERO);
    let mut attached = Vec::new();
    let mut bytes = Vec::with_capacity(64);
    let mut next = None;
    loop {
        let request = next
            .take()
            .or_else(|| Request::decode(&line.request(&mut attached)));
        let began = Instant::now();
        // Only a plugin that has written over the mailbox gets a request that makes no sense.
        let request = request.unwrap_or_else(|| std::process::abort());
        equip(&mut toolbox, request, &attached);
        toolbox.meter.begin(Some(began));
        let response = toolbox.lend(|| handle(request, &attached));
        let response = response.unwrap_or_else(|| std::process::abort());
        send_marks(&mut toolbox);
        let took = began.elapsed();
        toolbox.meter.end(took);
        if let (Request::Ask { instance, question }, Response::Done(answer)) = (request, &response)
        {
            let certain = Ask::decode(&question).and_then(|ask| runs_on(&ask, answer, took));
            next = certain.map(|ask| Request::Ask {
                instance,
                question: ask.encode(),
            });
        }
        Reply { took, response }.encode(&mut bytes);
        line.reply(&bytes, next.is_some());
    }
}

#[inline]
fn equip(toolbox: &mut Toolbox, request: Request, attached: &[u8]) {
    match request {
        Request::Load {
            is_watched,
            clock_ignores_load,
            ..
        } => {
            if !attached.is_empty() {
                toolbox.params = decode_params(attached);
            }
            toolbox.is_watched = is_watched;
            toolbox.meter.ignores_load = clock_ignores_load;
        }
        Request::Create {
            move_time,
            game_time,
            ..
        } => (toolbox.meter.move_time, toolbox.meter.game_time) = (move_time, game_time),
        Request::Piece => {
            *toolbox = Toolbox::default();
            toolbox.meter.computed_before = system::own_usage(true).map(|usage| usage.0);
        }
        Request::Ask { .. } | Request::Leave => {}
    }
}

/// They travel with what the plugin prints, since a reply has little room.
#[inline]
fn send_marks(toolbox: &mut Toolbox) {
    let lines = toolbox.take_marks();
    if !lines.is_empty() {
        system::print(&lines);
    }
}

struct Worker<'a> {
    library: &'a Path,
    loaded: Option<Loaded>,
    instances: Vec<Handle>,
}

impl Worker<'_> {
    fn handle(&mut self, request: Request, attached: &[u8]) -> Option<Response> {
        let answer = match request {
            Request::Load {
                entropy,
                check_layout,
                ..
            } => return Some(self.load(entropy, check_layout)),
            Request::Create {
                role,
                seed,
                move_time,
                ..
            } => self
                .loaded
                .as_mut()?
                .create(role, None, seed, move_time)
                .map(|instance| {
                    self.instances.push(instance);
                    Answer::NONE
                }),
            // SAFETY: every handle was made by the one library that this process loads.
            Request::Ask { instance, question } => unsafe {
                self.loaded.as_mut()?.ask(
                    self.instances.get_mut(instance as usize)?,
                    &question,
                    attached,
                )
            },
            Request::Piece | Request::Leave => return None,
        };
        Some(answer.map_or_else(Response::Failed, Response::Done))
    }

    fn load(&mut self, entropy: [u8; 32], check_layout: bool) -> Response {
        system::repeat_randomness(entropy);
        // SAFETY: this process exists to run the library, and the host believes nothing it says.
        let header = match unsafe { isolation::open(self.library) } {
            Ok(header) => header,
            Err(reason) => return Response::NotOpened(reason),
        };
        // SAFETY: the library is never closed, and the host skips the check only once it has passed.
        match unsafe { Loaded::new(header, check_layout) } {
            Ok(loaded) => self.loaded.insert(loaded).lend(&TOOLS),
            Err(difference) => return Response::Incompatible(difference),
        }
        Response::Done(Answer::NONE)
    }
}
