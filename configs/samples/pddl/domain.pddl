; The last one out turns off the lights. You can only walk into a room that is lit,
; and each room's switch works the lamps of the rooms that it is wired to.
(define (domain lamps)
  (:requirements :adl :action-costs)
  (:types room)
  (:predicates
    (in ?room - room)
    (lit ?room - room)
    (door ?one ?other - room)
    (wired ?switch ?lamp - room))
  (:functions (total-cost) (effort ?room - room))

  (:action walk
    :parameters (?from ?to - room)
    :precondition (and (in ?from)
                       (or (door ?from ?to) (door ?to ?from))
                       (lit ?to))
    :effect (and (not (in ?from))
                 (in ?to)
                 (increase (total-cost) (effort ?to))))

  (:action press
    :parameters (?here - room)
    :precondition (in ?here)
    :effect (and (forall (?room - room)
                   (and (when (and (wired ?here ?room) (lit ?room)) (not (lit ?room)))
                        (when (and (wired ?here ?room) (not (lit ?room))) (lit ?room))))
                 (increase (total-cost) 1))))
