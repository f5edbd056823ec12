//! The task that ticks a viewer's app, and sleeps in between.

use super::mailbox::Mailbox;
use super::start::Start;
use crate::app::{App, Command, Speed};
use crate::runtime::browser;
use std::rc::Rc;

pub async fn serve(start: Start, usual_speed: Speed, mailbox: Rc<Mailbox>) {
    let made = start.make_app(usual_speed, &mailbox);
    let fault = made.as_ref().err().map(ToString::to_string);
    match made.or_else(|_| Start::empty_board().make_app(usual_speed, &mailbox)) {
        Ok(mut app) => {
            if let Some(fault) = &fault {
                app.send(Command::Say(format!("error: {fault}")));
            }
            mailbox.host.started(fault);
            tick_until_closed(app, &mailbox).await;
        }
        Err(error) => mailbox.host.started(Some(error.to_string())),
    }
    for call in mailbox.calls.take() {
        call.abandon();
    }
    if let Some(gpu) = mailbox.gpu.take() {
        gpu.device.destroy();
    }
}

async fn tick_until_closed(mut app: App, mailbox: &Mailbox) {
    let (host, mut call, mut is_new) = (&mailbox.host, None, true);
    // The calls that a script has made at once must find the board at its first generation.
    mailbox.sleep(Some(web_time::Instant::now())).await;
    while !mailbox.is_closed() {
        mailbox.deliver(&mut app);
        if is_new {
            is_new = call.is_some() || !mailbox.calls.borrow().is_empty();
            if is_new { app.set_resting(true) } else { mailbox.deliver_view(&mut app) }
        }
        if let Some((start, usual_speed)) = mailbox.next_start.take() {
            restart(&mut app, start, usual_speed, mailbox);
        }
        let next_tick = app.tick();
        // After a move in the tab's history, the old board's drawing must not be tied to the new place.
        if let Some(mut update) =
            app.take_update().filter(|_| mailbox.next_start.borrow().is_none())
        {
            if let Some(status) = &update.status {
                let drawing = status.own_copies.first().map(|copy| copy.name.as_str());
                host.note_drawing(drawing, status.has_unkept_drawing);
                host.show_title(&format!("{status} - cellwright"));
            }
            if let Some(text) = update.copied.take() {
                host.copy(&text);
            }
            mailbox.post(update);
        }
        for (name, content) in browser::take_downloads() {
            host.download(&name.to_string_lossy(), content);
        }
        call = call.or_else(|| mailbox.calls.borrow_mut().pop_front());
        if call.is_some() && app.idle_session().is_some() {
            call = call.and_then(|call| call.proceed(&mut app, mailbox));
            mailbox.wake();
        }
        mailbox.sleep(next_tick).await;
    }
    if let Some(call) = call {
        call.abandon();
    }
}

/// Replaces the app, whose drawings stay in the store. If the new board cannot be made, the old one stays.
fn restart(app: &mut App, start: Start, usual_speed: Speed, mailbox: &Mailbox) {
    app.finish_commands();
    app.keep_drawings_now();
    match start.make_app(usual_speed, mailbox) {
        Ok(next) => {
            *app = next;
            mailbox.deliver_view(app);
        }
        Err(error) => app.send(Command::Say(format!("error: {error}"))),
    }
}
